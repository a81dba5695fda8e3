"""Restricts a recognizer to some characters without making it sure of what it did not see."""

from itertools import pairwise

import numpy as np

from textdet2.text.charset import Charset
from textdet2.text.look_alikes import look_alikes


class Restriction:
    """Moves the probability of each forbidden character to where it does no harm.

    It goes to an allowed look-alike or other case, or, for a mark, to the reserved class. That of
    other letters and digits is lost, which lowers the score of a word that is not of the kind
    asked for.

    Args:
        allow: the only characters that may be read; None for all.
    """

    def __init__(self, charset: Charset, allow: str | None) -> None:
        self._mask = charset.mask(allow)
        self.forbids = not self._mask.all()
        self.characters = (
            charset.decode(np.flatnonzero(self._mask)) if allow else charset.characters
        )
        self._moves: list[tuple[int, int]] = []
        self._is_digit = np.zeros(charset.size, bool)
        self._is_lost = ~self._mask
        if self.forbids:
            self._plan(charset)

    def _plan(self, charset: Charset) -> None:
        self._is_digit[1:] = [c.isdigit() and c in self.characters for c in charset.characters]
        for source in np.flatnonzero(~self._mask).tolist():
            character = charset.decode([source])
            twins = character.swapcase() + look_alikes(character)
            if targets := charset.encode("".join(c for c in twins if c in self.characters)):
                self._moves.append((source, targets[0]))
                self._is_digit[source], self._is_lost[source] = self._is_digit[targets[0]], False
            elif not character.isalnum():
                self._moves.append((source, 0))

    def __call__(self, probs: np.ndarray) -> np.ndarray:
        """A restricted copy of (..., classes) probabilities, whose sums may then be under one."""
        restricted = probs * self._mask if self.forbids else probs.copy()
        for source, target in self._moves:
            restricted[..., target] += probs[..., source]
        return restricted

    def spell(self, text: str) -> str | None:
        """A text in whichever case is allowed; None if it has a forbidden character."""
        if not self.forbids:
            return text
        spelt = "".join(c if c in self.characters else c.swapcase() for c in text)
        return spelt if set(spelt) <= set(self.characters) else None

    def breaks(self, lattice: np.ndarray) -> np.ndarray:
        """The columns of forbidden characters between digits, which must not join those digits."""
        is_break = np.zeros(len(lattice), bool)
        if self.forbids:
            best = lattice.argmax(1)
            kept = np.flatnonzero((best > 0) & ~self._is_lost[best])
            for before, after in pairwise(kept.tolist()):
                if self._is_digit[best[before]] and self._is_digit[best[after]]:
                    lost = np.flatnonzero(self._is_lost[best[before:after]])
                    is_break[before + lost[:1]] = True
        return is_break
