import xml.etree.ElementTree as ET

import numpy as np
import pytest
from ocrmypdf.hocrtransform import HocrParser

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.formats import WRITERS, parse_labels, write_pages

BOX = np.array([[0.0, 0], [80, 0], [80, 20], [0, 20]])
TEXTS = ["<b>", "a&b", '"x"', "</body>", "]]>", "<!--", "測", "é;", "\\"]


def page_of(rows, degrees=0, name="a.png", number=None):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    words = [
        Word((BOX + np.array([90 * j, 30 * i])) @ [[cos, sin], [-sin, cos]] + 400, text, 0.9, 0.8)
        for i, row in enumerate(rows)
        for j, text in enumerate(row)
    ]
    for word, i in zip(words, [i for i, row in enumerate(rows) for _ in row], strict=True):
        word.line, word.block = i, i // 2
    return Page(name, 900, 800, words, number)


def consume(page, tmp_path):
    write_pages([page], "hocr", tmp_path / "o.hocr")
    return HocrParser(tmp_path / "o.hocr").parse()


def test_ocrmypdf_finds_the_blocks_lines_and_words(tmp_path):
    tree = consume(page_of([["one", "two"], ["three"], ["שלום"]]), tmp_path)
    texts = [[line.get_text_recursive() for line in block.lines] for block in tree.paragraphs]
    assert texts == [["one two", "three"], ["שלום"]]
    assert [line.direction for line in tree.lines] == [None, None, "rtl"]
    assert (tree.bbox.width, tree.bbox.height) == (900, 800)
    assert [*vars(tree.words[1].bbox).values(), tree.words[1].confidence] == [
        490,
        400,
        570,
        420,
        0.8,
    ]


@pytest.mark.parametrize(("degrees", "angle"), [(0, None), (90, 270), (180, 180), (270, 90)])
@pytest.mark.parametrize("skew", [0, 5])
def test_a_turn_is_a_textangle_and_a_skew_is_a_slope(tmp_path, degrees, angle, skew):
    (line,) = consume(page_of([["one", "two"]], degrees + skew), tmp_path).lines
    assert line.textangle == angle
    assert line.baseline.slope == pytest.approx(np.tan(np.radians(skew)), abs=1e-3)
    assert line.baseline.intercept == pytest.approx(-4 - 170 * np.sin(np.radians(skew)), abs=1)


def test_any_text_and_name_come_back_and_pages_can_be_added(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "o.hocr"
    pages = [
        page_of(
            rng.choice(TEXTS, (i % 4, 2)).tolist(),
            name="".join(rng.choice(TEXTS, 3)),
            number=i or None,
        )
        for i in range(30)
    ]
    for start in range(0, 30, 10):
        WRITERS["hocr"].write(pages[start : start + 10], path, add=True)
    found = WRITERS["hocr"].read(path)
    assert [(p.image, p.page, p.text) for p in found] == [(p.image, p.page, p.text) for p in pages]
    root = ET.parse(path).getroot()
    assert {e.tag.partition("}")[2] for e in root[1].iter()} == {"body", "div", "p", "span"}
    assert len({page.get("id") for page in root[1]}) == 30


def test_boxes_and_headers_of_other_programs_load_as_labels(tmp_path):
    (tmp_path / "a.hocr").write_text(
        """<html><body><div class='ocr_page' title='image "a.png"; bbox 0 0 99 50'>
        <p class='ocr_par'><span class='ocr_header'>
        <span class='ocrx_word' title='bbox 0 0 80 20; x_wconf 9'><em>Tea</em></span>
        </span></p></div></body></html>"""
    )
    (page,) = parse_labels(tmp_path).pages
    assert (page.image, page.width, page.height) == ("a.png", 99, 50)
    assert page.words[0].to_dict() == {
        "polygon": BOX.tolist(),
        "text": "Tea",
        "line": 0,
        "block": 0,
    }


def test_what_xml_cannot_hold_is_replaced(tmp_path):
    assert (
        consume(page_of([["a\x00b", None]], name="\udcff\x01"), tmp_path).words[0].text
        == "a\ufffdb"
    )


@pytest.mark.parametrize("text", ["notes", "<a/>", '<body><div class="ocr_page"></div></body>'])
def test_another_file_is_not_added_to(tmp_path, text):
    (tmp_path / "o.hocr").write_text(text)
    with pytest.raises(InputError, match=r"o\.hocr"):
        WRITERS["hocr"].read(tmp_path / "o.hocr")
