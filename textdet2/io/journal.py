"""A run's finished results, saved as each arrives, so that no ending of the run can lose them."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.files import encode_text, naming
from textdet2.io.formats.parsing import Log, dump_json, parse_json_line


class Journal:
    """A JSON Lines file that only grows, and that one run at a time may have open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("a+b")
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise InputError(f"another run is writing {path}") from None
            except OSError:  # Some network file systems have no locks.
                pass

    def recover(self) -> Iterator[tuple[int, Page]]:
        """The pages of an earlier run with their offsets. Drops a last line that was cut short."""
        self._file.seek(offset := 0)
        for number, line in enumerate(self._file, 1):
            is_cut = not line.endswith(b"\n")
            log = Log(strict=not (is_cut and line.startswith((b"{", b"\0"))))
            if line.strip() and (page := log.parse(f"{self.path}, line {number}", line, _parse)):
                yield offset, page
            if is_cut:
                self._file.truncate(offset if log.faults else offset + len(line))
                self._file.write(b"" if log.faults else b"\n")
                return
            offset += len(line)

    def add(self, page: Page) -> int:
        """Saves a page, and gives its offset."""
        with naming(self.path):
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(encode_text(dump_json(page.to_dict()) + "\n"))
            self._file.flush()
        return offset

    def page_at(self, offset: int) -> Page:
        self._file.seek(offset)
        return _parse(self._file.readline())

    def close(self, delete: bool = False) -> None:
        with suppress(OSError):  # It would repeat the failure of `add` on a full disk.
            self._file.close()
        if delete:
            self.path.unlink(missing_ok=True)


def _parse(line: bytes) -> Page:
    """The exact inverse of `Page.to_dict`, where the label parser would tidy the texts."""
    record = parse_json_line(line.decode("utf-8-sig"))
    words = [
        Word(**{**word, "polygon": np.reshape(word["polygon"], (-1, 2))})
        for word in record.pop("words", ())
    ]
    return Page(**record, words=words)
