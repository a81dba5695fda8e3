"""Decoding a CTC reader's columns."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textdet2.ops.ctc_search import Hypothesis, search_ctc
from textdet2.text.allow import Restriction
from textdet2.text.case import settle_case
from textdet2.text.charset import CharProbs, Charset
from textdet2.text.language import WordPrior
from textdet2.text.script import settle_script

_BEAM = 16
_FLOOR = 5e-4  # a text is in the running from this share of the best one's probability


class Reading(NamedTuple):
    """A text, the mean probability of its characters, and each character's alternatives."""

    text: str
    score: float
    char_probs: CharProbs


class Decoding(NamedTuple):
    """A reading, and how it came about.

    Attributes:
        merit: the log-probability of its text, in any case, with the spelling prior added.
        spaces: where it has spaces, as shares of the crop's width.
    """

    reading: Reading
    merit: float
    spaces: list[float]


@dataclass(frozen=True)
class CTCDecoder:
    """Finds the likeliest text. Where the reader is in doubt, `prior` counts `weight` times."""

    charset: Charset
    restriction: Restriction
    prior: WordPrior | None = None
    weight: float = 0.0

    def __call__(self, logits: np.ndarray) -> list[Decoding]:
        """Reads a batch of (N, T, classes)."""
        return [self._decode(probs) for probs in self.restriction(softmax(logits))]

    def _decode(self, probs: np.ndarray) -> Decoding:
        rivals = defaultdict(list)
        for found in search_ctc(probs, _BEAM, _FLOOR):
            rivals[self.charset.decode(found.symbols).lower().strip()].append(found)
        merits = {text: _log_sum(forms) for text, forms in rivals.items()}
        if self.prior and self.weight:
            texts = sorted(merits, key=merits.__getitem__, reverse=True)
            for text, score in zip(texts, self.prior.rescore(texts), strict=True):
                merits[text] += self.weight * score
        winner = max(merits, key=merits.__getitem__)
        symbols, peaks, _ = rivals[winner][0]
        text = self.charset.decode(symbols)
        inner = slice(len(text) - len(text.lstrip()), len(text.rstrip()))
        reading = self._read(probs, symbols[inner], peaks[inner])
        places = zip(reading.text, peaks[inner], strict=True)
        spaces = [(peak + 0.5) / len(probs) for character, peak in places if character == " "]
        return Decoding(reading, merits[winner], spaces)

    def _read(self, probs: np.ndarray, symbols: list[int], peaks: list[int]) -> Reading:
        # A blank that won only because its rivals were forbidden hides a character.
        hidden = int((probs[probs.sum(1) < 0.5].argmax(1) == 0).sum())
        score = float(probs[peaks, symbols].sum()) / max(len(peaks) + hidden, 1)
        char_probs = CharProbs(self.charset.characters, probs[peaks, 1:])
        text = settle_case(self.charset.decode(symbols), char_probs)
        return Reading(settle_script(text, self.restriction.characters), score, char_probs)


def _log_sum(forms: list[Hypothesis]) -> float:
    best = forms[0].log_prob
    return best + math.log(sum(math.exp(form.log_prob - best) for form in forms))


def softmax(logits: np.ndarray) -> np.ndarray:
    """Along the last axis. SciPy's would slow every start by its import."""
    probs = np.exp(logits - logits.max(-1, keepdims=True))
    return probs / probs.sum(-1, keepdims=True)
