"""Cuts apart words that the detector outlined as one, where the reader saw spaces."""

import numpy as np

from textdet2.geometry.points import height_share
from textdet2.geometry.tps import slice_word
from textdet2.pipeline.reading import ReadWord

_GAP = 0.1  # left out on each side of a space, in word heights
_MIN_LETTERS = 1.5  # fewer to a piece, on average, are one word set wide


def cut_at_spaces(word: ReadWord) -> list[np.ndarray]:
    """The boundary points of each word in an outline, or nothing if it is to stay whole."""
    count = len(word.spaces) + 1
    if count == 1 or len(word.reading.text) - len(word.spaces) < _MIN_LETTERS * count:
        return []
    gap = _GAP * height_share(word.points)
    starts, ends = np.append(0, word.spaces + gap), np.append(word.spaces - gap, 1)
    return list(slice_word(word.points, starts, ends)) if (starts < ends).all() else []
