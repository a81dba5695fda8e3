"""The label formats by name, and how to tell them apart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.formats import (
    coco,
    cocotext,
    crops,
    ctw1500,
    docbank,
    funsd,
    hocr,
    icdar,
    jsonl,
    labelme,
    mmocr,
    paddle,
    synthtext,
    table,
    td500,
    totaltext,
)
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.matlab import variable_names
from textdet2.io.formats.parsing import NUMBER, Log


@dataclass(frozen=True)
class Format:
    """A label format.

    Attributes:
        read: parses the files of one dataset.
        suffixes: those that its files have, by which they are picked from a folder.
        exif: its coordinates are those of the image as a viewer shows it. Otherwise they are
            those of the stored pixels, whatever the EXIF orientation says.
    """

    read: Callable[[Sequence[LabelFile], Log], Sequence[Page]]
    suffixes: tuple[str, ...]
    exif: bool = True


def _single(read: Callable[[LabelFile, Log], Sequence[Page]], *suffixes: str) -> Format:
    """A format that holds a whole dataset in one file."""

    def read_one(files: Sequence[LabelFile], log: Log) -> Sequence[Page]:
        if len(files) > 1:
            raise several_sets(files)
        return log.parse(files[0], files[0], lambda file: read(file, log)) or []

    return Format(read_one, suffixes)


def several_sets(files: Sequence[LabelFile]) -> InputError:
    listed = ", ".join(map(str, files[:5]))
    return InputError(f"found more than one set of labels ({listed}); name one file or the format")


PARSERS = {
    "jsonl": _single(jsonl.read, ".jsonl"),
    "csv": _single(table.read, ".csv", ".tsv"),
    "coco": _single(coco.read, ".json"),
    "hocr": _single(hocr.read, ".hocr"),
    "mmocr": _single(mmocr.read, ".json"),
    "paddle": _single(paddle.read, ".txt"),
    "labelme": Format(labelme.read, (".json",)),
    "funsd": Format(funsd.read, (".json",)),
    "docbank": Format(docbank.read, (".txt",)),
    "icdar": Format(icdar.read, (".txt", ".csv")),
    "icdar2015": Format(partial(icdar.read, quads=True), (".txt", ".csv")),
    "icdar-results": Format(partial(icdar.read, results=True), (".txt", ".csv")),
    "totaltext": Format(totaltext.read, (".mat", ".txt"), exif=False),
    "ctw1500": Format(ctw1500.read, (".xml", ".txt")),
    "td500": Format(td500.read, (".gt",), exif=False),
    "cocotext": _single(cocotext.read, ".json"),
    "cocotext-train": _single(partial(cocotext.read, subset="train"), ".json"),
    "cocotext-val": _single(partial(cocotext.read, subset="val"), ".json"),
    "synthtext": _single(synthtext.read, ".mat"),
    "crop-list": _single(crops.read_list, ".txt", ".tsv", ".csv"),
    "crop-folder": Format(crops.read_folder, (".txt",)),
    "iiit5k": _single(crops.read_iiit5k, ".mat"),
}

_BY_SUFFIX = {".jsonl": "jsonl", ".hocr": "hocr", ".gt": "td500", ".xml": "ctw1500"}
_BY_VARIABLE = {
    "polygt": "totaltext",
    "gt": "totaltext",
    "wordBB": "synthtext",
    "traindata": "iiit5k",
    "testdata": "iiit5k",
}
_BY_JSON_KEY = {
    "shapes": "labelme",
    "form": "funsd",
    "data_list": "mmocr",
    "anns": "cocotext",
    "annotations": "coco",
    "words": "jsonl",
    "image_id": "coco",
    "image": "jsonl",
}
_BY_LINE = {
    r"x:\s*\[": "totaltext",
    r"[^\t]+(\t\d+){7}\t[^\t]+\t[a-z]+\s*$": "docbank",
    paddle.LINE.pattern: "paddle",
    rf"\d+\s+[01](\s+{NUMBER}){{4}}\s+-?\d\.\d+": "td500",
    rf'("?{NUMBER}"?( *[,;\t] *| +)){{3}}"?{NUMBER}': "icdar",
}
_YOLO_LINE = re.compile(r"\d+( +[01]\.\d+){4,}")
_SAMPLES = 20


def detect_format(files: Sequence[LabelFile]) -> str | None:
    """The format of some files that share a suffix, or None if they do not look like labels."""
    suffix = files[0].suffix
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix == ".mat":
        return next(filter(None, map(_BY_VARIABLE.get, variable_names(files[0]))), None)
    votes: list[str | None] = []
    unreadable = Log(strict=False)
    for file in files:
        if text := (unreadable.parse(file, file, LabelFile.text) or "").strip():
            votes.append(_detect_text(file, text))
        if len(votes) == _SAMPLES:
            break
    if unreadable.faults and not votes:
        raise InputError(unreadable.faults[0])
    if not votes:  # All are empty, as results are when nothing was found in any image.
        return "icdar" if suffix == ".txt" else None
    return max(votes, key=votes.count)


def _detect_text(file: LabelFile, text: str) -> str | None:
    if re.match(r'(\[\s*)?\{\s*"', text):
        found = (name for key, name in _BY_JSON_KEY.items() if re.search(rf'"{key}"\s*:', text))
        return next(found, None)
    if text.startswith("<") and "ocr_page" in text:
        return "hocr"
    lines = text[:100_000].split("\n")
    if table.find_header(lines):
        return "csv"
    if ctw1500.is_offset_line(lines[0]):
        return "ctw1500"
    if _YOLO_LINE.fullmatch(lines[0].strip()):
        raise InputError(f"{file}: these look like YOLO labels; export COCO instead")
    for pattern, name in _BY_LINE.items():
        # One bad line, even the first, must not hide the format: its parser can say what is wrong.
        matches = [bool(re.match(pattern, line)) for line in lines[:_SAMPLES] if line.strip()]
        if matches[0] or 2 * sum(matches) > len(matches):
            return name
    if crops.holds_boxes(lines):
        return None
    if crops.LIST_LINE.fullmatch(lines[0].strip()):
        return "crop-list"
    is_one_text = len(lines) == 1 and "\t" not in text and file.suffix == ".txt"
    return "crop-folder" if is_one_text else None
