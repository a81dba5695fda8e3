"""The result formats by name."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.files import read_text
from textdet2.io.formats import coco, hocr, jsonl, paddle, plain, table
from textdet2.io.formats.containers import FileWriter, FolderWriter, Writer
from textdet2.io.formats.labels import parse_labels


def _parse(format: str, path: Path) -> list[Page]:
    return parse_labels(path, format).pages


WRITERS: dict[str, Writer] = {
    "text": FileWriter(plain.write, lambda path: plain.read(read_text(path)), sees_errors=True),
    "jsonl": FileWriter(jsonl.write, partial(_parse, "jsonl"), sees_errors=True),
    "csv": FileWriter(table.write, partial(_parse, "csv")),
    "coco": FileWriter(coco.write, partial(_parse, "coco")),
    "hocr": FileWriter(hocr.write, partial(_parse, "hocr")),
    "icdar": FolderWriter(quads=False),
    "icdar2015": FolderWriter(quads=True),
    "paddle": FileWriter(paddle.write, partial(_parse, "paddle"), objects=paddle.objection),
}


def write_pages(pages: Iterable[Page], format: str, output: str | Path | None = None) -> None:
    """Write results or labels. Only `jsonl` records the images that could not be read.

    Args:
        format: a key of `WRITERS`.
        output: a file, which is replaced only once it is whole; a folder or zip for the ICDAR
            formats; or None for standard output.
    """
    if format not in WRITERS:
        raise InputError(f"unknown output format {format!r}; choose from {', '.join(WRITERS)}")
    WRITERS[format].write(pages, None if output is None else Path(output))
