"""The weighted edit distance of Mask TextSpotter (Liao et al., 2019), for any alphabet.

Edits are cheap where the reading was unsure: deleting a character costs its probability, inserting
after it the mean of its and the next one's, and replacing it `max(0, 1 - 5 p(new) / p(old))`.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from textdet2.text.charset import CharProbs


def fold_case(text: str) -> str:
    """Upper case, one character for one: `ß` stays, so that positions keep their meaning."""
    upper = text.upper()
    if len(upper) == len(text):
        return upper
    return "".join(c.upper() if len(c.upper()) == 1 else c for c in text)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@lru_cache(maxsize=8)
def _fold_alphabet(alphabet: str) -> tuple[np.ndarray, np.ndarray]:
    """The sorted codes of the folded alphabet, and each character's place among them."""
    return np.unique(code_points(fold_case(alphabet)), return_inverse=True)


class EditCosts:
    """What it costs to edit each of the n characters of one reading, whatever their case.

    Attributes:
        letters: (A,) the codes of the case-folded alphabet.
        delete, insert: (n,) costs.
        replace: (n, A + 1) costs. The last column is for characters outside the alphabet.
    """

    def __init__(self, text: str, char_probs: CharProbs) -> None:
        if char_probs.probs.shape != (len(text), len(char_probs.alphabet)):
            raise ValueError(f"probabilities of shape {char_probs.probs.shape} do not fit {text!r}")
        self.letters, places = _fold_alphabet(char_probs.alphabet)
        probs = np.zeros((len(text), len(self.letters) + 1))
        np.add.at(probs.T, places, char_probs.probs.T)
        own = np.arange(len(text)), self._columns(code_points(fold_case(text)))
        self.delete = probs[own].clip(1e-6, 1)
        self.insert = (self.delete + np.append(self.delete[1:], self.delete[-1:])) / 2
        self.replace = np.maximum(0, 1 - 5 * probs / self.delete[:, None])

    def distances(self, words: Sequence[str] | np.ndarray) -> np.ndarray:
        """The distance to each of some case-folded words: one dynamic program for them all."""
        padded = np.array(words, str)
        columns = self._columns(padded.view(np.uint32).reshape(len(padded), -1).T)
        steps = np.arange(len(columns) + 1.0)[:, None]
        row = np.repeat(steps, len(padded), axis=1)
        for i, (delete, insert) in enumerate(zip(self.delete, self.insert, strict=True)):
            row[1:] = np.minimum(row[:-1] + self.replace[i].take(columns), row[1:] + delete)
            row[0] = i + 1
            for before, cell in pairwise(row):
                np.minimum(cell, before + insert, out=cell)
        return row[np.char.str_len(padded), np.arange(len(padded))].round(9)  # so ties are ties

    def _columns(self, codes: np.ndarray) -> np.ndarray:
        table = np.full(self.letters[-1] + 2, len(self.letters))
        table[self.letters] = np.arange(len(self.letters))
        return table.take(codes, mode="clip")
