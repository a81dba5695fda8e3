"""Decoding a CTC reader's columns."""

from typing import NamedTuple

import numpy as np

from textdet2.text.allow import Restriction
from textdet2.text.case import settle_case
from textdet2.text.charset import CharProbs, Charset
from textdet2.text.script import settle_script


class Reading(NamedTuple):
    """A text, the mean probability of its characters, and each character's alternatives."""

    text: str
    score: float
    char_probs: CharProbs


def decode_greedy(logits: np.ndarray, charset: Charset, restriction: Restriction) -> list[Reading]:
    """Takes the best allowed class of each of (N, T, classes), merges repeats and drops blanks."""
    return [
        _decode(columns, charset, restriction.characters)
        for columns in restriction(softmax(logits))
    ]


def softmax(logits: np.ndarray) -> np.ndarray:
    """Along the last axis. SciPy's would slow every start by its import."""
    probs = np.exp(logits - logits.max(-1, keepdims=True))
    return probs / probs.sum(-1, keepdims=True)


def _decode(columns: np.ndarray, charset: Charset, allowed: str) -> Reading:
    best, confidence = columns.argmax(1).tolist(), columns.max(1).tolist()
    peaks: list[int] = []  # the surest column of each character
    for i, symbol in enumerate(best):
        if symbol and (i == 0 or symbol != best[i - 1]):
            peaks.append(i)
        elif symbol and confidence[i] > confidence[peaks[-1]]:
            peaks[-1] = i
    text = charset.decode(best[i] for i in peaks)
    peaks = peaks[len(text) - len(text.lstrip()) : len(text.rstrip())]
    # A blank that won only because its rivals were forbidden hides a character.
    hidden = sum(
        not symbol and total < 0.5
        for symbol, total in zip(best, columns.sum(1).tolist(), strict=True)
    )
    score = sum(confidence[i] for i in peaks) / max(len(peaks) + hidden, 1)
    char_probs = CharProbs(charset.characters, columns[peaks, 1:])
    return Reading(settle_script(settle_case(text.strip(), char_probs), allowed), score, char_probs)
