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


def test_parts_from_outside_train_save_reopen_and_export(user_files, drawn_pages):
    import numpy as np
    import torch

    from textdet2.io.formats import write_pages
    from textdet2.runtimes.torch import TorchNetworks

    write_pages(drawn_pages, "jsonl", "labels.jsonl")
    exec("".join(blocks("docs/extending.md", "python")), names := {"__name__": "mine"})
    trained, reopened = names["trainer"].model, names["predictor"].model
    assert type(reopened.head).__name__ == "FinestLevelHead"
    assert reopened.recognizer.classify.in_features == 96
    torch.testing.assert_close(reopened.state_dict(), trained.state_dict(), rtol=1e-3, atol=1e-4)
    assert names["page"].width == names["instances"].image_size[1]
    exported = names["Reader"]("mine-onnx", runtime="openvino-fp32")._pipeline.recognizer.networks
    pixels = np.random.default_rng(0).integers(0, 256, (2, 32, 96, 3), np.uint8)
    for part in ("detector", "recognizer"):
        expected = TorchNetworks(reopened.networks(), reopened.device, False).run(part, pixels)
        np.testing.assert_allclose(exported.run(part, pixels)[0], expected[0], atol=1e-2)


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
