"""A prior on spelling: how likely each letter is after the four before it.

It knows no words, so a name that it never saw is still likely if it is spelt like one. It scores
only the letters a to z, whatever their case and accents, and is neutral on all else.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

ORDER = 5
_EDGE = "`"  # stands before and after each run of letters; it precedes "a" in ASCII
_SYMBOLS = 27
_BASE = _SYMBOLS + 1  # an n-gram's key has a digit for each symbol, never zero
_NOVELTY = 3.0  # the count held back for unseen letters, for each letter seen in a context
_TYPICAL_COST = 2.3  # in nats a letter; it is refunded, so that length is not punished
_RUNS = re.compile("[a-z]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class LetterModel:
    """An interpolated n-gram model, with Witten-Bell smoothing.

    Attributes:
        keys: (N,) sorted n-grams of every order.
        own: (N,) the probability that each keeps for its last letter.
        passed: (N,) the share that each, as a context, leaves to the next shorter context.
    """

    keys: np.ndarray
    own: np.ndarray
    passed: np.ndarray

    @classmethod
    def fit(cls, weights: Mapping[str, float]) -> "LetterModel":
        """Counts the n-grams of some texts, each as often as its weight."""
        ngrams, owners = _ngrams(list(weights))
        seen, index = np.unique(ngrams, return_inverse=True)
        counts = np.bincount(index.ravel(), np.array(list(weights.values()))[owners].repeat(ORDER))
        keys = np.union1d(seen, seen // _BASE)
        contexts = np.searchsorted(keys, seen // _BASE)
        held = _NOVELTY * np.bincount(contexts, minlength=len(keys))
        totals = np.bincount(contexts, counts, len(keys)) + held
        own = np.zeros(len(keys))
        own[np.searchsorted(keys, seen)] = counts / totals[contexts]
        passed = np.divide(held, totals, out=np.ones(len(keys)), where=totals > 0)
        return cls(keys.astype(np.int32), own.astype(np.float16), passed.astype(np.float16))

    def score(self, texts: Sequence[str]) -> np.ndarray:
        """The log-probability of each text, against that of typical spelling of its length."""
        ngrams, owners = _ngrams(texts)
        own, passed = (
            self._look_up(self.own, ngrams, 0),
            self._look_up(self.passed, ngrams // _BASE, 1),
        )
        probs = np.full(len(ngrams), 1 / _SYMBOLS)
        for order in range(ORDER):
            probs = own[:, order] + passed[:, order] * probs
        return np.bincount(owners, np.log(probs + 1e-9) + _TYPICAL_COST, len(texts))

    def _look_up(self, values: np.ndarray, keys: np.ndarray, default: float) -> np.ndarray:
        index = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[index] == keys, values[index], default)


def _ngrams(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each letter and each run's end: the keys of its n-grams, shortest first, and its text."""
    runs = [_RUNS.findall(_ACCENTS.sub("", unicodedata.normalize("NFD", t.lower()))) for t in texts]
    gap = _EDGE * (ORDER - 1)
    padded = gap + "".join(run + gap for text in runs for run in text) + _EDGE
    digits = np.frombuffer(padded.encode(), np.uint8).astype(np.int32) - (ord(_EDGE) - 1)
    windows = sliding_window_view(digits, ORDER)[:, ::-1]
    windows = windows[(windows[:, :2] > 1).any(1)]
    owners = np.repeat(np.arange(len(texts)), [sum(len(run) + 1 for run in text) for text in runs])
    return (windows * _BASE ** np.arange(ORDER, dtype=np.int32)).cumsum(1, dtype=np.int32), owners
