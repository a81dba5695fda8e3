"""The pages of a dataset that is too large to hold as objects."""

import copy
from array import array
from collections.abc import Iterable, Sequence
from typing import overload

import numpy as np

from textdet2.document import Page
from textdet2.io.formats.parsing import make_page, make_word


class PackedPages(Sequence[Page]):
    """Words with four corners, in a few flat buffers that forked processes go on sharing.

    Each access makes a new `Page`, so a change to one is not kept.
    """

    def __init__(self) -> None:
        self._corners, self._corner_ends = bytearray(), array("q", [0])
        self._strings, self._string_ends = bytearray(), array("q", [0])
        self._rows = array("q")  # the pages that are in this sequence, of all that are stored

    def add(self, image: str, quads: np.ndarray, texts: Sequence[str]) -> None:
        """Stores a page's (N, 4, 2) corners and its N texts, which hold no white space."""
        self._rows.append(len(self._corner_ends) - 1)
        self._corners += quads.astype(np.float32).tobytes()
        self._corner_ends.append(len(self._corners))
        self._strings += "\n".join([image, *texts]).encode()
        self._string_ends.append(len(self._strings))

    def take(self, indices: Iterable[int]) -> "PackedPages":
        """Some of the pages, without a copy of their buffers."""
        taken = copy.copy(self)
        taken._rows = array("q", map(self._rows.__getitem__, indices))
        return taken

    def image(self, index: int) -> str:
        return self._lines(self._rows[index])[0]

    def word_counts(self) -> np.ndarray:
        return np.diff(self._corner_ends)[self._rows] // (8 * np.float32().itemsize)

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Page: ...
    @overload
    def __getitem__(self, index: slice) -> "PackedPages": ...
    def __getitem__(self, index: int | slice) -> "Page | PackedPages":
        if isinstance(index, slice):
            return self.take(range(len(self))[index])
        row = self._rows[index]
        image, *texts = self._lines(row)
        corners = self._corners[self._corner_ends[row] : self._corner_ends[row + 1]]
        quads = np.frombuffer(corners, np.float32).reshape(-1, 8).tolist()
        return make_page(image, list(map(make_word, quads, texts)))

    def _lines(self, row: int) -> list[str]:
        return (
            self._strings[self._string_ends[row] : self._string_ends[row + 1]].decode().split("\n")
        )
