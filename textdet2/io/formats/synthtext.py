"""SynthText's `gt.mat`: image names, word boxes, and lines of text that split into those words."""

import numpy as np

from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.matlab import iter_cells, to_string
from textdet2.io.formats.packed import PackedPages
from textdet2.io.formats.parsing import MAX_COORDINATE, Log

_VARIABLES = ("imnames", "wordBB", "txt")


def read(file: LabelFile, log: Log) -> PackedPages:
    """The file has seven million words, so it is never in memory whole."""
    pages = PackedPages()

    def add_page(row: tuple[np.ndarray, ...]) -> None:
        name, boxes, lines = row
        quads = boxes.reshape(2, 4, -1).T  # One word has no third axis.
        texts = " ".join(lines.ravel()).split()
        if len(texts) != len(quads):
            raise ValueError(f"{len(quads)} word boxes but {len(texts)} words")
        if not (abs(quads) < MAX_COORDINATE).all():
            raise ValueError(f"coordinates must be finite and below {MAX_COORDINATE:,.0f}")
        pages.add(to_string(name), quads, texts)

    rows = zip(*(iter_cells(file, name) for name in _VARIABLES), strict=True)
    log.parse_each(file, rows, add_page, "image")
    return pages
