"""Write pages in any result format, each as soon as it arrives."""

import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.files import atomic_write
from textdet2.io.formats import coco, icdar, jsonl, paddle, plain, table

Writer = Callable[[Iterable[Page], Path | None], None]


def _encode(text: str) -> bytes:
    # A file name that is not Unicode becomes an escape, which JSON reads back.
    return text.encode("utf-8", "backslashreplace")


def _readable(pages: Iterable[Page]) -> Iterator[Page]:
    return (page for page in pages if page.error is None)


def _to_stream(
    write: Callable[[Iterable[Page]], Iterable[str]], sees_errors: bool = False
) -> Writer:
    def writer(pages: Iterable[Page], output: Path | None) -> None:
        if output is not None and output.is_dir():
            raise InputError(f"{output} is a folder, and this format is one file")
        with nullcontext(sys.stdout.buffer) if output is None else atomic_write(output) as stream:
            for text in write(pages if sees_errors else _readable(pages)):
                stream.write(_encode(text))
                stream.flush()

    return writer


def _to_files(write: Callable[[Iterable[Page]], Iterable[tuple[str, str]]]) -> Writer:
    def writer(pages: Iterable[Page], output: Path | None) -> None:
        if output is None or (output.suffix.lower() != ".zip" and output.is_file()):
            raise InputError("this format has a file an image: give a folder or a .zip as output")
        files = write(_readable(pages))
        if output.suffix.lower() == ".zip":
            with (
                atomic_write(output) as stream,
                zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive,
            ):
                for name, text in files:
                    archive.writestr(_encode(name).decode(), _encode(text))
            return
        output.mkdir(parents=True, exist_ok=True)
        for name, text in files:
            with atomic_write(output / name) as stream:
                stream.write(_encode(text))

    return writer


WRITERS: dict[str, Writer] = {
    "text": _to_stream(plain.write, sees_errors=True),
    "jsonl": _to_stream(jsonl.write, sees_errors=True),
    "csv": _to_stream(table.write),
    "coco": _to_stream(coco.write),
    "icdar": _to_files(icdar.write),
    "icdar2015": _to_files(partial(icdar.write, quads=True)),
    "paddle": _to_stream(paddle.write),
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
    WRITERS[format](pages, None if output is None else Path(output))
