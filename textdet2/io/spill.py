"""Lists that spill to a temporary file, so that a run's memory does not grow with its files."""

import os
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any


def temporary_database(owner: object, schema: str) -> sqlite3.Connection:
    """It keeps about 2 MB in memory and the rest in a nameless file, and goes with its owner."""
    database = sqlite3.connect("", check_same_thread=False)
    weakref.finalize(owner, database.close)
    database.executescript(f"PRAGMA journal_mode = OFF; {schema}")
    return database


class PathList(Sequence[Path]):
    """Paths, in the order in which they were added."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._database = temporary_database(self, "CREATE TABLE paths (path BLOB)")
        self.extend(paths)

    def append(self, path: Path) -> None:
        self.extend([path])

    def extend(self, paths: Iterable[Path]) -> None:
        rows = ((os.fsencode(path),) for path in paths)
        self._database.executemany("INSERT INTO paths VALUES (?)", rows)

    def sorted(self, key: Callable[[str], str]) -> Iterator[Path]:
        self._database.create_function(
            "key_of", 1, lambda path: key(os.fsdecode(path)).encode("utf-8", "surrogatepass")
        )
        return self._select("ORDER BY key_of(path), path")

    def __iter__(self) -> Iterator[Path]:
        return self._select("ORDER BY rowid")

    def __getitem__(self, index: Any) -> Any:
        if isinstance(row := range(1, len(self) + 1)[index], range):
            return [self[number - 1] for number in row]
        return next(self._select(f"WHERE rowid = {row}"))

    def __len__(self) -> int:
        return self._database.execute("SELECT max(rowid) FROM paths").fetchone()[0] or 0

    def _select(self, clause: str) -> Iterator[Path]:
        for (path,) in self._database.execute(f"SELECT path FROM paths {clause}"):
            yield Path(os.fsdecode(path))
