"""SynthText's `gt.mat`: image names, word boxes, and lines of text that split into those words."""

import numpy as np

from textdet2.document import Page
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.matlab import load_variables, to_string
from textdet2.io.formats.parsing import Log, make_page, make_word

_VARIABLES = ("imnames", "wordBB", "txt")


def read(file: LabelFile, log: Log) -> list[Page]:
    variables = load_variables(file, _VARIABLES)  # The character boxes are most of the file.
    rows = zip(*(variables[name].ravel() for name in _VARIABLES), strict=True)
    return log.parse_each(file, rows, _parse_page, "image")


def _parse_page(row: tuple[np.ndarray, ...]) -> Page:
    name, boxes, lines = row
    quads = boxes.reshape(2, 4, -1).T.reshape(-1, 8).tolist()  # One word has no third axis.
    texts = " ".join(lines.ravel()).split()
    if len(texts) != len(quads):
        raise ValueError(f"{len(quads)} word boxes but {len(texts)} words")
    return make_page(to_string(name), list(map(make_word, quads, texts)))
