"""DocBank: a text file a page, a row a token, with boxes in thousandths of the page's size."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import DONT_CARE, Log, box_coordinates, make_page, make_word
from textdet2.io.images import image_size

_CELLS = 10  # the token, its box, its colour, its font and its role on the page
_RULE = "##LTLine##"
# Figures, and the fonts of formulas, whose tokens are not what a reader of the page would write.
_UNRELIABLE_FONT = re.compile(
    r"^default$|CMMI|CMB?SY|CMEX|MS[AB]M|EU[SF]M|Math|Symbol|tx(mi|sy|ex)"
)
_UNRELIABLE_TEXT = re.compile(r"##LT|\(cid:|[´`¨ˆ˜¯˙ˇ˘˚¸]")  # accents stand beside their letters


def read(files: Sequence[LabelFile], log: Log) -> list[Page]:
    def read_page(file: LabelFile) -> Page:
        image = file.location.removesuffix(".txt") + "_ori.jpg"
        size = image_size(image)
        words = log.parse_each(file, file.lines(), partial(_parse, size=size))
        return make_page(image, [word for word in words if word.text != _RULE], *size)

    return [page for file in files if (page := log.parse(file, file, read_page)) is not None]


def _parse(row: str, size: tuple[int, int]) -> Word:
    if len(cells := row.split("\t")) != _CELLS:
        raise ValueError(f"expected {_CELLS} cells between tabs, found {len(cells)}")
    text, *box, _, _, _, font, role = cells
    sides = [int(value) * side / 1000 for value, side in zip(box, size * 2, strict=True)]
    if text != _RULE and (
        role.strip() == "equation" or _UNRELIABLE_FONT.search(font) or _UNRELIABLE_TEXT.search(text)
    ):
        text = DONT_CARE
    return make_word(box_coordinates(*sides), unicodedata.normalize("NFKC", text))
