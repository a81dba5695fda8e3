"""Cuts apart words that the detector outlined as one, where the reader saw spaces."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from textdet2.geometry.points import height_share
from textdet2.geometry.tps import slice_word
from textdet2.pipeline.ctc import Reading
from textdet2.pipeline.reading import ReadWord
from textdet2.text.charset import CharProbs

_GAP = 0.1  # left out on each side of a space, in word heights
_MIN_LENGTH = 0.2  # of a piece, likewise
_SET_WIDE = re.compile(r"[^\W\d_]( +[^\W\d_]){2,}")  # one word, as in "O P E N"
_NO_SPACES = np.zeros(0)


def cut_at_spaces(word: ReadWord) -> list[ReadWord]:
    """The words in an outline. Together they have all of its characters but the spaces."""
    text = word.reading.text
    if " " not in text:
        return [word]
    if _SET_WIDE.fullmatch(text):
        letters = [i for i, character in enumerate(text) if character != " "]
        return [ReadWord(word.points, _excerpt(word.reading, letters), _NO_SPACES)]
    height = height_share(word.points)
    starts = np.append(0, word.spaces + _GAP * height)
    ends = np.maximum(np.append(word.spaces - _GAP * height, 1), starts + _MIN_LENGTH * height)
    bounds = [-1, *(i for i, character in enumerate(text) if character == " "), len(text)]
    return [
        ReadWord(points, _excerpt(word.reading, range(before + 1, after)), _NO_SPACES)
        for points, (before, after) in zip(
            slice_word(word.points, starts, ends), pairwise(bounds), strict=True
        )
        if after > before + 1
    ]


def _excerpt(reading: Reading, kept: Sequence[int]) -> Reading:
    alphabet, probs = reading.char_probs
    text, probs = "".join(reading.text[i] for i in kept), probs[list(kept)]
    score = probs[np.arange(len(text)), [*map(alphabet.index, text)]].mean()
    return Reading(text, float(score), CharProbs(alphabet, probs))
