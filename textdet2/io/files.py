"""Reading and writing whole files safely."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from textdet2.errors import InputError


def read_text(path: str | Path) -> str:
    """The text of a UTF-8 file, less any byte-order mark, with every line ending as "\\n"."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text ({error}); save it as UTF-8") from None


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """Opens a file that takes the place of `path` only once it is whole. Makes its folder.

    A device, a pipe or one of the process's streams is written to instead.
    """
    path = Path(path)
    if (path.exists() and not path.is_file()) or str(path).startswith(("/dev/std", "/dev/fd/")):
        with path.open("ab") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
