"""A run's inputs, and where in its journal each page's result lies."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from textdet2.document import Page
from textdet2.io.files import file_key
from textdet2.io.spill import temporary_database

Key = tuple[bytes, int]  # a file and a page of it

_SCHEMA = """
    CREATE TABLE inputs (file BLOB UNIQUE, path BLOB);
    CREATE TABLE pages (file BLOB, number, position, is_read, tracks, UNIQUE (file, number));
"""


class Entry(NamedTuple):
    key: Key
    offset: int
    is_read: bool  # as opposed to an error


class Ledger:
    """It is kept on disk, as there may be millions of files."""

    def __init__(self, inputs: Iterable[Path]) -> None:
        self._database = temporary_database(self, _SCHEMA)
        rows = ((file_key(path), os.fsencode(path)) for path in inputs)
        self._database.executemany("INSERT OR IGNORE INTO inputs VALUES (?, ?)", rows)

    def inputs(self) -> Iterator[tuple[bytes, Path]]:
        """Each file once, in order."""
        for file, path in self._database.execute("SELECT file, path FROM inputs ORDER BY rowid"):
            yield file, Path(os.fsdecode(path))

    def path_of(self, file: bytes) -> Path | None:
        """None for a file that is not an input."""
        row = self._database.execute("SELECT path FROM inputs WHERE file = ?", (file,)).fetchone()
        return row and Path(os.fsdecode(row[0]))

    def note(self, key: Key, offset: int, page: Page) -> None:
        """A result takes the place of an earlier one, but an error only that of an error."""
        self._database.execute(
            """INSERT INTO pages VALUES (?, ?, ?, ?, ?) ON CONFLICT (file, number) DO UPDATE
            SET position = excluded.position, is_read = excluded.is_read, tracks = excluded.tracks
            WHERE excluded.is_read OR NOT is_read""",
            (*key, offset, page.error is None, count_tracks(page)),
        )

    def done(self, file: bytes) -> dict[int, int]:
        """The numbers of a file's pages that were read, each with its `count_tracks`."""
        query = "SELECT number, tracks FROM pages WHERE file = ? AND is_read"
        return dict(self._database.execute(query, (file,)))

    def count_done(self) -> int:
        return self._database.execute("SELECT count(*) FROM pages WHERE is_read").fetchone()[0]

    def entries(self) -> Iterator[Entry]:
        """In the order of the inputs, after those of any other files."""
        for file, number, offset, is_read in self._database.execute(
            """SELECT file, number, position, is_read FROM pages LEFT JOIN inputs USING (file)
            ORDER BY inputs.rowid, file, number"""
        ):
            yield Entry((file, number), offset, bool(is_read))


def count_tracks(page: Page) -> int:
    """How many tracks a video must have had by this frame."""
    return max((word.track + 1 for word in page.words if word.track is not None), default=0)
