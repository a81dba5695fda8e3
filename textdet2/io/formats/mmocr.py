"""MMOCR 1.x JSON, for detection, spotting and recognition."""

from typing import Any

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import Log, box_coordinates, make_page, make_word


def read(file: LabelFile, log: Log) -> list[Page]:
    return log.parse_each(file, file.json()["data_list"], _parse_page, "image")


def _parse_page(entry: dict[str, Any]) -> Page:
    words = [_parse_word(instance) for instance in entry["instances"]]
    return make_page(entry["img_path"], words, entry.get("width"), entry.get("height"))


def _parse_word(instance: dict[str, Any]) -> Word:
    outline = instance.get("polygon")
    if not outline and "bbox" in instance:
        outline = box_coordinates(*instance["bbox"])
    return make_word(outline, instance.get("text"), ignore=instance.get("ignore", False))
