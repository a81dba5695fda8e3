"""Resuming in every format, with pages that are made up instead of read."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.formats import WRITERS
from textdet2.io.output import Output

QUAD = np.array([[10.0, 20], [50, 20], [50, 40], [10, 40]])
OUTPUTS = [*((format, "out") for format in WRITERS), ("icdar", "out.zip")]
FILES = {"a/sign.png": 1, "a/scan.tif": 3, "b/sign.png": 1, "b/blank.png": 1, "b/é, =1.png": 1}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in map(Path, FILES):
        path.parent.mkdir(exist_ok=True)
        path.touch()


def inputs_for(format):
    return [name for name, pages in FILES.items() if pages == 1 or format != "paddle"]


def run(format, path, inputs, resume=True, stop=None, text="read", failing=()):
    """Reads what is left, up to `stop` pages, and gives the pages that it read."""
    output = Output(Path(path), WRITERS[format], list(map(Path, inputs)), resume)
    read = []
    for remainder in output.remainders():
        name = str(remainder.image)
        count = 3 if name.endswith(".tif") else 1
        for number in sorted({*range(1, count + 1)} - remainder.done):
            if len(read) == stop:
                output.abandon()
                return read
            words = [] if "blank" in name else [Word(QUAD, text, 0.5, 0.25, 0)]
            page = Page(name, 64, 48, words, number if count > 1 else None)
            output.add(Page(name, error="unreadable") if name in failing else page)
            read.append((name, number))
    output.finish()
    return read


def content(path):
    path = Path(path)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    return (
        {p.name: p.read_bytes() for p in path.iterdir()}
        if path.is_dir()
        else {"": path.read_bytes()}
    )


def edit(path, old, new):
    files = {name: data.replace(old, new) for name, data in content(path).items()}
    if path.endswith(".zip"):
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files.items():
                archive.writestr(f"packed again/{name}", data)
    else:
        for name, data in files.items():
            Path(path, name).write_bytes(data)


@pytest.mark.parametrize(("format", "path"), OUTPUTS)
def test_stopping_anywhere_changes_nothing(format, path):
    inputs = inputs_for(format)
    pages = run(format, f"whole-{path}", inputs, resume=False)
    for stop in range(len(pages)):
        first = run(format, f"{stop}-{path}", inputs, resume=False, stop=stop)
        second = run(format, f"{stop}-{path}", inputs, stop=1)
        assert first + second + run(format, f"{stop}-{path}", inputs) == pages
        assert content(f"{stop}-{path}") == content(f"whole-{path}")


@pytest.mark.parametrize(("format", "path"), OUTPUTS)
def test_a_finished_output_keeps_its_corrections_and_gains_the_rest(format, path):
    inputs = inputs_for(format)
    before = run(format, path, inputs[:-2], resume=False)
    edit(path, b"read", b"corrected")
    assert run(format, path, inputs[::-1]) == [(name, 1) for name in inputs[:-3:-1]]
    texts = sorted(page.text for page in WRITERS[format].read(Path(path)))
    assert texts == ["", *["corrected"] * len(before), "read"]
    whole = content(path)
    assert run(format, path, inputs) == [] and content(path) == whole


def test_any_spelling_of_a_path_is_the_same_image(tmp_path, monkeypatch):
    assert len(run("jsonl", "out", ["a/sign.png", "b/../a/sign.png"])) == 1
    assert run("jsonl", "out", [tmp_path / "a/sign.png"]) == []
    monkeypatch.chdir("b")
    assert run("jsonl", "../out", ["../a/sign.png", "sign.png"]) == [("sign.png", 1)]


@pytest.mark.parametrize("stop", [None, 2])
def test_an_unreadable_image_is_tried_again_and_listed_once(stop):
    inputs = ["a/sign.png", "b/sign.png", "b/blank.png"]
    run("jsonl", "out", inputs, stop=stop, failing=["a/sign.png"])
    assert ("a/sign.png", 1) in run("jsonl", "out", inputs)
    pages = WRITERS["jsonl"].read(Path("out"))
    assert sorted((page.image, page.error) for page in pages) == [(n, None) for n in sorted(inputs)]


def test_a_journal_may_end_anywhere():
    inputs = inputs_for("jsonl")
    pages = run("jsonl", "whole", inputs)
    journal = Path("whole").read_bytes()
    ends = [*np.random.default_rng(0).integers(len(journal), size=40), len(journal) - 1]
    for end in ends:
        Path("out").unlink(missing_ok=True)
        Path("out.partial").write_bytes(journal[:end])
        assert run("jsonl", "out", inputs) == pages[journal[: end + 1].count(b"\n") :]
        assert Path("out").read_bytes() == journal


def test_a_spreadsheets_table_is_extended_as_it_was_saved():
    saved = '\ufeffText;Note;Image;Polygon\r\nmine;checked;a/sign.png;"1 2 3 4 5 6"'.encode()
    Path("out").write_bytes(saved)
    run("csv", "out", ["a/sign.png", "b/sign.png"])
    assert Path("out").read_bytes() == saved + f"\r\nread;;b/sign.png;{QUAD.tolist()}\r\n".encode()
    with pytest.raises(InputError, match="no `page` column"):
        run("csv", "out", ["a/scan.tif"])


def test_coco_keeps_its_own_ids_and_fields():
    annotation = {"id": 9, "image_id": 7, "category_id": 4, "bbox": [1, 2, 3, 4], "mine": True}
    old = {
        "licenses": ["mine"],
        "categories": [{"id": 4, "name": "text"}],
        "images": [{"id": 7, "file_name": "a/sign.png"}],
        "annotations": [annotation],
    }
    Path("out").write_text(json.dumps(old))
    run("coco", "out", ["a/sign.png", "b/sign.png"])
    new = json.loads(Path("out").read_text())
    kept, added = new["annotations"]
    assert (new["licenses"], kept) == (["mine"], annotation)
    assert [added[key] for key in ("id", "image_id", "category_id")] == [10, 8, 4]


def test_corrections_made_during_the_run_are_kept():
    run("jsonl", "out", ["a/sign.png"])
    output = Output(Path("out"), WRITERS["jsonl"], [Path("b/sign.png")], resume=True)
    output.add(Page("b/sign.png"))
    edit("out", b"read", b"corrected")
    output.finish()
    assert [page.text for page in WRITERS["jsonl"].read(Path("out"))] == ["corrected", ""]


def test_a_new_run_does_not_discard_a_stopped_one():
    run("csv", "out", FILES, stop=2)
    journal = Path("out.partial").read_bytes()
    with pytest.raises(InputError, match="add --resume"):
        run("csv", "out", FILES, resume=False)
    assert Path("out.partial").read_bytes() == journal


def test_the_user_chooses_between_an_output_and_a_run_that_was_replacing_it():
    run("csv", "out", FILES, text="corrected")
    old = content("out")
    run("csv", "out", FILES, resume=False, stop=2)
    with pytest.raises(InputError, match="move away"):
        run("csv", "out", FILES)
    assert content("out") == old and Path("out.partial").exists()


@pytest.mark.parametrize("format", ["text", "icdar"])
def test_a_result_without_its_path_is_not_guessed_at(format, caplog):
    run(format, "out", ["a/sign.png"], resume=False)
    assert run(format, "out", ["a/sign.png"]) == [] and "going by names" in caplog.text
    with pytest.raises(InputError, match="does not say whether"):
        run(format, "out", ["a/sign.png", "b/sign.png"])


@pytest.mark.parametrize("name", ["out", "out.partial"])
def test_a_file_that_is_something_else_is_refused_unchanged(name):
    Path(name).write_text("my notes")
    with pytest.raises(InputError, match=f"{name}, line 1"):
        run("jsonl", "out", FILES)
    assert Path(name).read_text() == "my notes"
