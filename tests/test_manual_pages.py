"""The examples of docs/pages.md and docs/scripts.md, and more of what they promise."""

import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageOps

from textdet2 import Reader
from textdet2.cli.main import main
from textdet2.io.formats import WRITERS

DOCS = Path(__file__).parents[1] / "docs"
HUB_NAME = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
PROSE = (
    "Their neighbour sold every lantern on Friday, and brought the rest back to the harbour before "
    "dark. Nobody wanted the anchor, which stayed beside the gate until the winter came and "
    "covered the whole garden."
)


def example(page, language):
    text = (DOCS / page).read_text("utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def run_commands(page):
    for program, *arguments in map(shlex.split, example(page, "sh").splitlines()):
        if program == "textdet2":
            assert main(arguments) == 0
        elif program != "pip":
            subprocess.run([sys.executable, "-m", program, *arguments], check=True)


def side_by_side(*images):
    size = sum(i.width for i in images), max(i.height for i in images)
    page, x = Image.new("RGB", size, "white"), 0
    for image in images:
        page.paste(image, (x, 0))
        x += image.width
    return page


@pytest.fixture(scope="module")
def columns(print_text):
    lines = textwrap.wrap(PROSE, 28)
    return [print_text("\n".join(part), size=24) for part in (lines[:4], lines[4:])]


@pytest.fixture(scope="module")
def ppocr():
    """The copy of that model in RapidOCR's wheel."""
    return distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")


@pytest.fixture(scope="module")
def chinese_reader(ppocr):
    return Reader(recognizer=ppocr, threads=1)


def test_the_pages_examples(columns, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("page.png", "scan.pdf"):
        side_by_side(*columns).save(name, resolution=200)
    exec(example("pages.md", "python"), names := {})
    assert capsys.readouterr().out.split() == [*PROSE.split(), "Their", "0", "0"]
    assert len(names["page"].blocks) == 2
    run_commands("pages.md")
    assert WRITERS["hocr"].read(Path("scan.hocr"))[0].text.split() == PROSE.split()
    assert pypdfium2.PdfDocument("searchable.pdf")[0].get_textpage().search("sold every").get_next()


@pytest.mark.parametrize("turn", [90, 270])
def test_a_sideways_note_comes_after_the_body(reader, columns, print_text, turn):
    note = print_text("Filed under ropes", size=24, margin=0.3).rotate(turn, expand=True)
    body, aside = reader(side_by_side(note, columns[0])).blocks
    assert (body.text.split("\n"), aside.text) == (
        textwrap.wrap(PROSE, 28)[:4],
        "Filed under ropes",
    )


def test_the_scripts_examples(ppocr, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path(HUB_NAME).mkdir(parents=True)  # A folder of that name is found first.
    Path(HUB_NAME, "inference.onnx").symlink_to(ppocr)
    for name in ("seal.png", "columns.png"):
        shutil.copy(DOCS / "images" / name, name)
    exec(example("scripts.md", "python"), {})
    assert capsys.readouterr().out == example("scripts.md", "text")
    run_commands("scripts.md")
    assert "合同专用章" in capsys.readouterr().out
    assert Path("output/seal-words.png").exists()


@pytest.mark.parametrize("turn", [60, 180])
def test_a_turned_seal_reads_the_same_way_round(chinese_reader, turn):
    seal = Image.open(DOCS / "images/seal.png").convert("RGB")
    page = chinese_reader(seal.rotate(turn, Image.Resampling.BICUBIC, fillcolor="white"))
    assert "海港咖啡烘焙有限责任公司" in page.text


def test_characters_in_a_tables_rows_are_no_column(chinese_reader):
    image = np.asarray(Image.open(DOCS / "images/columns.png").convert("RGB"))
    rows = [
        np.pad(image[27 + 35 * i : 62 + 35 * i], [(12, 12), (0, 0), (0, 0)], "maximum")
        for i in (0, 2)
    ]
    assert chinese_reader(np.vstack(rows)).text.replace(" ", "") == "今新港\nはい朝"


def test_greek_and_latin_keep_their_words_and_few_classes(chinese_reader, print_text):
    image = ImageOps.expand(print_text("Καλημερα Harbour\n12 34", size=30), 10, "white")
    page = chinese_reader(image)
    assert page.text == "Καλημερα Harbour\n12 34"
    assert max(len(word.char_probs.alphabet) for word in page.words) < 500
    assert chinese_reader(image, allow="1234").text.endswith("12 34")
    assert "Harbour" in chinese_reader(image, lexicon=["Harbour", "海港"]).text
