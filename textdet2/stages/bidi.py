"""Turns round the words of right-to-left scripts, which a lattice spells from left to right."""

from collections.abc import Sequence

import numpy as np

from textdet2.stages.rescore import Reading
from textdet2.text.order import reorder_characters


def in_logical_order(readings: Sequence[Reading]) -> list[Reading]:
    """The words of one line, each in its place, with their characters in the order of reading."""
    seen = " ".join(reading.text for reading in readings)
    text, order = reorder_characters(seen)
    if text == seen:
        return list(readings)
    places, turned, start = np.argsort(order), [], 0
    for reading in readings:
        own, probs = places[start : start + len(reading.text)], reading.char_probs.probs
        if len(probs) == len(own):  # A lexicon may have respelt the word.
            probs = probs[np.argsort(own)]
        char_probs = reading.char_probs._replace(probs=probs)
        turned.append(
            reading._replace(text="".join(text[i] for i in sorted(own)), char_probs=char_probs)
        )
        start += len(own) + 1
    return turned
