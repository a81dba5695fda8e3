"""Decoding a CTC reader's columns."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from textdet2.text.allow import Restriction
from textdet2.text.case import settle_case
from textdet2.text.charset import CharProbs, Charset
from textdet2.text.language import LetterModel
from textdet2.text.script import settle_script

_RIVAL = 0.01  # a class is in the running from this share of its column's best probability
_BEAM = 24


class Reading(NamedTuple):
    """A text, the mean probability of its characters, and each character's alternatives."""

    text: str
    score: float
    char_probs: CharProbs


@dataclass(frozen=True)
class CTCDecoder:
    """Chooses a class for each column, merges repeats and drops blanks.

    Where the reader is in doubt, `letters` helps to choose, at `weight` times its log-probability.
    """

    charset: Charset
    restriction: Restriction
    letters: LetterModel | None = None
    weight: float = 0.0

    def __call__(self, logits: np.ndarray) -> list[Reading]:
        """Reads a batch of (N, T, classes)."""
        return [
            self._read(probs, self._best_path(probs)) for probs in self.restriction(softmax(logits))
        ]

    def _best_path(self, probs: np.ndarray) -> list[int]:
        if self.letters is None:
            return probs.argmax(1).tolist()
        by_text = defaultdict(list)
        for prob, path in _likely_paths(probs):
            by_text[self.charset.decode(symbol for symbol, _ in groupby(path)).lower()].append(
                (prob, path)
            )
        rivals = list(by_text.values())
        if len(rivals) == 1:
            return rivals[0][0][1]
        seen = np.log([sum(prob for prob, _ in paths) for paths in rivals])
        return rivals[int((seen + self.weight * self.letters.score(list(by_text))).argmax())][0][1]

    def _read(self, probs: np.ndarray, path: list[int]) -> Reading:
        confidence = probs[np.arange(len(path)), path].tolist()
        runs = groupby(range(len(path)), path.__getitem__)
        peaks = [max(columns, key=confidence.__getitem__) for symbol, columns in runs if symbol]
        text = self.charset.decode(path[i] for i in peaks)
        peaks = peaks[len(text) - len(text.lstrip()) : len(text.rstrip())]
        # A blank that won only because its rivals were forbidden hides a character.
        hidden = sum(not path[i] for i in np.flatnonzero(probs.sum(1) < 0.5))
        score = sum(confidence[i] for i in peaks) / max(len(peaks) + hidden, 1)
        char_probs = CharProbs(self.charset.characters, probs[peaks, 1:])
        text = settle_script(settle_case(text.strip(), char_probs), self.restriction.characters)
        return Reading(text, score, char_probs)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Along the last axis. SciPy's would slow every start by its import."""
    probs = np.exp(logits - logits.max(-1, keepdims=True))
    return probs / probs.sum(-1, keepdims=True)


def _likely_paths(probs: np.ndarray) -> list[tuple[float, list[int]]]:
    """The likeliest choices of a class for each column, best first, with their odds against it."""
    odds = probs / np.maximum(probs.max(1, keepdims=True), 1e-30)
    paths = [(1.0, probs.argmax(1).tolist())]
    for column in np.flatnonzero((odds > _RIVAL).sum(1) > 1).tolist():
        symbols = np.flatnonzero(odds[column] > _RIVAL)
        rivals = list(zip(odds[column, symbols].tolist(), symbols.tolist(), strict=True))
        forks = heapq.nlargest(
            _BEAM, [(p * q, symbol, path) for p, path in paths for q, symbol in rivals]
        )
        paths = [(p, [*path[:column], symbol, *path[column + 1 :]]) for p, symbol, path in forks]
    return paths
