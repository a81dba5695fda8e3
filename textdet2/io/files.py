"""Reading and writing whole files safely."""

import os
import secrets
import shutil
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from textdet2.errors import InputError


def read_text(path: str | Path) -> str:
    """The text of a UTF-8 file, less any byte-order mark, with every line ending as "\\n"."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text ({error}); save it as UTF-8") from None


def encode_text(text: str) -> bytes:
    """UTF-8. A file name that is not Unicode becomes an escape, which JSON reads back."""
    return text.encode("utf-8", "backslashreplace")


def file_key(path: str | Path) -> bytes:
    """The same for every spelling of a path. Links to one file stay apart, as their names do."""
    folder, name = os.path.split(path)
    return encode_text(f"{os.path.realpath(folder)}/{name}")


def is_stream(path: Path) -> bool:
    """Whether a path is a device, a pipe or one of the process's streams."""
    is_special = path.exists() and not path.is_file() and not path.is_dir()
    return is_special or str(path).startswith(("/dev/std", "/dev/fd/"))


@contextmanager
def naming(path: Path) -> Generator[None]:
    """Names the file in a failure to write it, as a full disk's error does not."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno is not None:
            error.filename = str(path)
        raise


@contextmanager
def atomic_write(path: str | Path) -> Generator[BinaryIO]:
    """Opens a file that takes the place of `path` only once it is whole. Makes its folder.

    A stream is written to instead.
    """
    path = Path(path)
    if is_stream(path):
        with naming(path), path.open("ab") as stream:
            yield stream
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with naming(path), partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):  # There may be no older file, or a file system without modes.
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
