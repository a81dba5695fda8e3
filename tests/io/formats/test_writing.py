import csv
import json
import zipfile

import numpy as np
import pytest
from pycocotools.coco import COCO

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.formats import parse_labels, write_pages

OUTPUTS = {"jsonl": "o.jsonl", "csv": "o.csv", "coco": "o.json", "paddle": "o.txt", "icdar": "o"}
TEXTS = ["a", "1,000", "12,34,ab", "0.5", '"hi"', "=1+1", "'=1", "-5", "é 測", "a\\", "####", "'"]
TEXTS += ["*", "a,", "Latin,b", 'a""b', "1,234,567,890", "7"]
QUAD = np.array([[10.0, 20], [50, 20], [50, 40], [10, 40]])


def random_pages(seed):
    rng = np.random.default_rng(seed)

    def word():
        polygon = rng.integers(-9, 99, (rng.choice([4, 4, 5, 7, 14]), 2)).astype(float)
        if rng.random() < 0.2:
            return Word(polygon, ignore=True)
        return Word(polygon, str(rng.choice(TEXTS)), score=0.5, text_score=0.25, line=0)

    return [Page(f"in/p {i}.jpg", 99, 99, [word() for _ in range(i)]) for i in range(4)]


def content(pages):
    return [[(w.polygon.tolist(), w.text, w.ignore) for w in page.words] for page in pages]


@pytest.mark.parametrize(("format", "name"), [*OUTPUTS.items(), ("icdar", "o.zip")])
def test_results_load_back_as_labels(tmp_path, format, name):
    for seed in range(40):
        pages = random_pages(seed)
        write_pages(iter(pages), format, tmp_path / name)
        labels = parse_labels(tmp_path / name)
        assert labels.format == format
        assert content(labels.pages) == content(pages)


@pytest.mark.parametrize("format", ["jsonl", "csv", "coco"])
def test_full_formats_keep_every_field(tmp_path, format):
    word = Word(QUAD + 0.25, "a", score=0.5, text_score=0.25, line=3)
    pages = [Page("=scan.tif", 64, 48, [word], page=number) for number in (1, 2)]
    write_pages(pages, format, tmp_path / OUTPUTS[format])
    assert [p.to_dict() for p in parse_labels(tmp_path).pages] == [p.to_dict() for p in pages]


def test_jsonl_keeps_blocks_tracks_and_times(tmp_path):
    write_pages(
        [Page("a.mp4", words=[Word(QUAD, block=2, track=0)], time=1.5)],
        "jsonl",
        tmp_path / "o.jsonl",
    )
    (page,) = parse_labels(tmp_path).pages
    assert (page.time, page.words[0].block, page.words[0].track) == (1.5, 2, 0)


@pytest.mark.parametrize("format", OUTPUTS)
def test_only_jsonl_records_unreadable_images(tmp_path, format):
    pages = [Page("bad.jpg", error="truncated"), Page("blank.jpg", 8, 8)]
    write_pages(pages, format, tmp_path / OUTPUTS[format])
    errors = [page.error for page in parse_labels(tmp_path / OUTPUTS[format]).pages]
    assert errors == (["truncated", None] if format == "jsonl" else [None])


def test_csv_cells_are_never_formulas(tmp_path):
    words = [Word(-QUAD, text) for text in ("=1+1", "+1", "-1", "@a")]
    write_pages([Page("=a.jpg", 8, 8, words)], "csv", tmp_path / "o.csv")
    rows = list(csv.reader((tmp_path / "o.csv").read_text().splitlines()))
    assert len(rows) == 5
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_coco_loads_in_pycocotools(tmp_path):
    write_pages([Page("a.jpg", 64, 48, [Word(QUAD, "a")])], "coco", tmp_path / "o.json")
    coco = COCO(tmp_path / "o.json")
    assert coco.anns[1]["bbox"] == [10, 20, 40, 20]
    assert coco.annToMask(coco.anns[1]).sum() == coco.anns[1]["area"] == 800


def test_icdar2015_is_clockwise_integer_quads(tmp_path):
    words = [Word(QUAD[[0, 3, 2, 1]] + 0.2), Word(np.insert(QUAD, 1, (30, 22), axis=0))]
    write_pages([Page("img_1.jpg", words=words)], "icdar2015", tmp_path)
    assert (tmp_path / "res_img_1.txt").read_text() == "10,20,50,20,50,40,10,40\n" * 2


@pytest.mark.parametrize("output", ["out", "out.zip"])
def test_icdar_loads_back_for_namesakes_and_pages(tmp_path, output):
    places = [("x/a.jpg", None), ("y/A.png", None), ("a-2.jpg", None), ("a.pdf", 1), ("a.pdf", 2)]
    pages = [Page(name, words=[Word(QUAD, f"{name} {n}")], page=n) for name, n in places]
    write_pages(pages, "icdar", tmp_path / output)
    found = {(page.image, page.page): page.text for page in parse_labels(tmp_path / output).pages}
    assert found == {(name, n): f"{name} {n}" for name, n in places}


def test_a_submission_holds_only_results(tmp_path):
    write_pages([Page(f"test/img_{n}.jpg") for n in (1, 2)], "icdar2015", tmp_path / "s.zip")
    assert zipfile.ZipFile(tmp_path / "s.zip").namelist() == ["res_img_1.txt", "res_img_2.txt"]


def test_text_has_headings_only_for_several_images(capsys):
    page = Page("a.jpg", words=[Word(QUAD, "one", line=0), Word(QUAD, "two", line=0)])
    write_pages([page], "text")
    assert capsys.readouterr().out == "one two\n"
    write_pages([page, Page("bad.jpg", error="empty"), Page("b.jpg", words=[Word(QUAD)])], "text")
    expected = "==> a.jpg <==\none two\n\n==> b.jpg <==\n10,20 50,20 50,40 10,40\n"
    assert capsys.readouterr().out == expected


def test_each_page_is_written_before_the_next_is_made(capsys):
    def pages():
        yield Page("\udcff.jpg")
        assert json.loads(capsys.readouterr().out)["image"] == "\udcff.jpg"
        yield Page("b.jpg")

    write_pages(pages(), "jsonl")
    assert "b.jpg" in capsys.readouterr().out


def test_a_failure_keeps_the_old_file(tmp_path):
    (tmp_path / "o.txt").write_text("old")
    with pytest.raises(InputError, match="page numbers"):
        write_pages([Page("a.jpg"), Page("b.tif", page=2)], "paddle", tmp_path / "o.txt")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_output_must_suit_the_format(tmp_path):
    with pytest.raises(InputError, match="give a folder"):
        write_pages([], "icdar")
    with pytest.raises(InputError, match="is a folder"):
        write_pages([], "csv", tmp_path)
