"""hOCR 1.2: XHTML whose elements are pages, blocks, lines and words, with their boxes."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

import textdet2
from textdet2.document import Line, Page, Word
from textdet2.geometry.headings import main_heading, quarter_turns, turn_back, word_headings
from textdet2.geometry.points import centre_line, word_size
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import Log, box_coordinates, make_page, make_word, quote, unquote
from textdet2.text.order import is_right_to_left

_HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<title></title>
<meta http-equiv="Content-Type" content="text/html; charset=utf-8" />
<meta name="ocr-system" content="textdet2 {textdet2.__version__}" />
<meta name="ocr-capabilities" content="ocr_page ocr_carea ocr_par ocr_line ocrx_word \
ocrp_dir ocrp_poly ocrp_wconf" />
</head>
<body>
"""
_TAIL = "</body>\n</html>\n"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PROPERTY = re.compile(r'(\w+)\s+("(?:\\.|[^"\\])*"|[^;]*)')
_BASELINE = 0.3  # in heights, below the middle of a word


def write(pages: Iterable[Page], old: str | None = None) -> Iterator[str]:
    """One document of all the pages, after any `old` ones."""
    yield old.rpartition("</body>")[0] if old else _HEAD
    for index, page in enumerate(pages, len(_find(ET.fromstring(old), "ocr_page")) if old else 0):
        element = _page_element(page, index)
        ET.indent(element, " ")
        text = ET.tostring(element, "unicode", short_empty_elements=False)  # as browsers need
        yield _NOT_XML.sub("\ufffd", text) + "\n"
    yield _TAIL


def _page_element(page: Page, index: int) -> ET.Element:
    size = f"bbox 0 0 {page.width or 0} {page.height or 0}"
    # Consumers look for properties even between quotes, and so the name comes last.
    title = [size, f"ppageno {index}", *[f"x_page {page.page}"] * bool(page.page)]
    root = _element("div", "ocr_page", *title, f"image {quote(page.image)}")
    root.set("id", f"page_{index + 1}")
    for block in page.blocks:
        root.append(area := _element("div", "ocr_carea", _bbox(block.words)))
        area.append(paragraph := _element("p", "ocr_par", _bbox(block.words)))
        paragraph.extend(map(_line_element, block.lines))
    return root


def _line_element(line: Line) -> ET.Element:
    element = _element("span", "ocr_line", _bbox(line.words), *_slant(line))
    if is_right_to_left([line.text]):
        element.set("dir", "rtl")
    for word in line.words:
        score = word.score if word.text is None else word.text_score
        corners = np.rint(word.polygon).clip(0).astype(int).ravel().tolist()
        title = [_bbox([word]), *([] if score is None else [f"x_wconf {round(100 * score)}"])]
        span = _element("span", "ocrx_word", *title, f"poly {' '.join(map(str, corners))}")
        span.text = word.text
        element.append(span)
    return element


def _slant(line: Line) -> Iterator[str]:
    """As Tesseract does: a turn by right angles, and then a baseline from the lower left corner."""
    points = np.stack([word.points for word in line.words])
    heading = main_heading(word_headings(points))
    if turns := int(quarter_turns(heading)):
        yield f"textangle {360 - 90 * turns}"
    local, rest = turn_back(points, 1j**turns), heading / 1j**turns
    slope, (x, y) = rest.imag / rest.real, centre_line(local).mean((0, 1))
    start = y + _BASELINE * word_size(points)[1].mean() - slope * (x - local[..., 0].min())
    yield f"baseline {round(slope, 4) + 0:.4f} {round(start - local[..., 1].max())}"


def _element(tag: str, kind: str, *properties: str) -> ET.Element:
    return ET.Element(tag, {"class": kind, "title": "; ".join(properties)})


def _bbox(words: Sequence[Word]) -> str:
    points = np.concatenate([word.polygon for word in words]).clip(0)
    return "bbox {:.0f} {:.0f} {:.0f} {:.0f}".format(
        *np.floor(points.min(0)), *np.ceil(points.max(0))
    )


def read(file: LabelFile, log: Log) -> list[Page]:
    """The pages of our own files, and of those that are XML too, as Tesseract's are."""
    try:
        root = ET.fromstring(text := file.text())
    except ET.ParseError as error:
        raise ValueError(f"hOCR must be well-formed XML ({error})") from None
    if "</body>" not in text:
        raise ValueError("hOCR must have a body")
    return log.parse_each(file, _find(root, "ocr_page"), _parse_page, "page")


def _parse_page(element: ET.Element) -> Page:
    lines = {word: parent for parent in element.iter() for word in parent}
    blocks = {
        word: number
        for number, paragraph in enumerate(_find(element, "ocr_par"))
        for word in _find(paragraph, "ocrx_word")
    }
    numbers: dict[ET.Element, int] = {}
    words = []
    for word in _find(element, "ocrx_word"):
        found = _properties(word)
        outline = found.get("poly", "").split() or box_coordinates(*map(float, _box(found)))
        line = numbers.setdefault(lines[word], len(numbers))
        words.append(
            make_word(outline, "".join(word.itertext()), line=line, block=blocks.get(word))
        )
    found = _properties(element)
    _, _, width, height = _box(found)
    return make_page(unquote(found["image"]), words, width, height, found.get("x_page"))


def _box(properties: dict[str, str]) -> list[str]:
    if len(sides := properties["bbox"].split()) != 4:
        raise ValueError(f"a bbox has four numbers, found {len(sides)}")
    return sides


def _find(element: ET.Element, kind: str) -> list[ET.Element]:
    return element.findall(f".//*[@class='{kind}']")


def _properties(element: ET.Element) -> dict[str, str]:
    return dict(_PROPERTY.findall(element.get("title", "")))
