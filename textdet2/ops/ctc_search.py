"""The likeliest texts that a CTC recognizer's columns spell."""

from typing import NamedTuple

import numpy as np

from textdet2.ops import _native


class Hypothesis(NamedTuple):
    """A text's classes, the column that shows each best, and the sum over its alignments."""

    symbols: list[int]
    peaks: list[int]
    log_prob: float


def search_ctc(probs: np.ndarray, beam: int, floor: float) -> list[Hypothesis]:
    """Prefix beam search over (columns, classes) probabilities, in which class 0 is the blank.

    Args:
        beam: the most texts to return. They come best first.
        floor: alignments are given up once they are under this share as likely as the best.
    """
    if probs.ndim != 2 or not probs.shape[1] or beam < 1 or not 0 <= floor < 1:
        raise ValueError(f"cannot search {probs.shape} with beam {beam} and floor {floor}")
    probs = np.ascontiguousarray(probs, np.float32)
    return [*map(Hypothesis._make, _native.search_ctc(probs.ctypes.data, probs.shape, beam, floor))]
