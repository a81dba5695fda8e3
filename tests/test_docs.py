"""Runs the examples of the pages that need no dataset, and follows every link."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from textdet2.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "datasets/README.md"])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def user_files(tmp_path, monkeypatch, demo_photo, print_text):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    for path in ("photo.jpg", "photos/photo.jpg", "photos/copy.jpg"):
        shutil.copy(demo_photo, path)
    print_text("Harbour", margin=0.1).save("word.png")
    print_text().save("scan.pdf")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(user_files, page, capsys):
    exec("".join(blocks(page, "python")), {})
    assert "COFFEE" in capsys.readouterr().out


@pytest.mark.parametrize("page", ["README.md", "docs/cli.md", "docs/export.md"])
def test_command_examples(user_files, page, capsys):
    lines = "".join(blocks(page, "sh")).splitlines()
    for command in (shlex.split(line, comments=True) for line in lines):
        if command[:1] == ["textdet2"]:
            assert main([*command[1:], *["--iterations", "1"] * (command[1] == "train")]) == 0, (
                command
            )
    assert "COFFEE" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
