"""Restricts a reader to some characters without making it sure of what it did not see."""

import numpy as np

from textdet2.text.charset import Charset
from textdet2.text.script import look_alikes

_ACROSS_KINDS = {"O": "0", "0": "O", "I": "1l", "l": "1I", "1": "Il"}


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
        self.characters = charset.decode(np.flatnonzero(self._mask))
        self._moves = []
        for source in np.flatnonzero(~self._mask).tolist():
            character = charset.decode([source])
            twins = character.swapcase() + look_alikes(character) + _ACROSS_KINDS.get(character, "")
            if targets := charset.encode("".join(c for c in twins if c in self.characters)):
                self._moves.append((source, targets[0]))
            elif not character.isalnum():
                self._moves.append((source, 0))

    def __call__(self, probs: np.ndarray) -> np.ndarray:
        """Restricts (..., classes) probabilities, whose sums may then be under one."""
        restricted = probs * self._mask
        for source, target in self._moves:
            restricted[..., target] += probs[..., source]
        return restricted
