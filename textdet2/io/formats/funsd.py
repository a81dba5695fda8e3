"""FUNSD: a JSON file a scanned form, with words grouped into fields."""

from collections.abc import Sequence
from typing import Any

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.names import image_name
from textdet2.io.formats.parsing import DONT_CARE, Log, box_coordinates, make_page, make_word

_NOT_TEXT = " ☐☑\uf702\uf703"  # its labels for check boxes and other marks


def read(files: Sequence[LabelFile], log: Log) -> list[Page]:
    def read_page(file: LabelFile) -> Page:
        words = [word for field in file.json()["form"] for word in field["words"]]
        return make_page(image_name(file.location), log.parse_each(file, words, _parse, "word"))

    return [page for file in files if (page := log.parse(file, file, read_page)) is not None]


def _parse(word: dict[str, Any]) -> Word:
    is_text = word["text"].strip(_NOT_TEXT)
    return make_word(box_coordinates(*word["box"]), word["text"] if is_text else DONT_CARE)
