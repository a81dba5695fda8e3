"""Decides where a line's words part, from the recognizer's spaces and the detector's outlines."""

import re

import numpy as np

from textdet2.stages.lines import Line
from textdet2.stages.recognize import best_path
from textdet2.text.charset import Charset

# The probability that a space needs: inside an outline, and between two. The first pattern to match
# the two characters on each side of it counts.
_NEEDED = (
    (re.compile(r"\d \d"), (0.85, 0.4)),
    (re.compile(r"\d[.,] \d|\d [.,]\d"), (0.5, 0.4)),  # within an amount
    (re.compile(r"\d [a-z]{2}|[a-z]{2} [-+.]?\d"), (0.02, 0.02)),  # between a number and a word
    # The detector often cuts monospaced code at its marks.
    (re.compile(r"[-([{/_] \w| [.,)\]}*]|\. [a-z*]"), (0.5, 0.35)),
    (re.compile(""), (0.33, 0.1)),
)
_LEAST = min(min(needed) for _, needed in _NEEDED)
_SURE = max(max(needed) for _, needed in _NEEDED)
# Lengths are in heights of the line.
_HALF_LETTER = 0.3
_WIDE_GAP = 1.2  # between outlines, and with no character in it: a space whatever is read


def find_spaces(line: Line, lattice: np.ndarray, charset: Charset) -> np.ndarray:
    """Which columns of a line's lattice part two words. None of them holds a character."""
    if not (space := charset.encode(" ")):
        return np.zeros(len(lattice), bool)
    best, probs = lattice.argmax(1), lattice[:, space[0]]
    is_space, is_free = best == space[0], (best == 0) | (best == space[0])
    text, columns = best_path(lattice, charset)
    text, columns = text.replace(" ", ""), columns[~is_free[columns]]
    if len(text) < 2:
        return is_space
    # A space may be shared out between the columns from one character to the next.
    chances = 1 - np.multiply.reduceat(1 - probs * is_free, columns)[:-1]
    places = line.positions(np.arange(len(lattice)), len(lattice)) / line.size[1]
    starts, ends = line.spans[:-1, 1] / line.size[1], line.spans[1:, 0] / line.size[1]
    is_near = (starts - _HALF_LETTER <= places[:, None]) & (places[:, None] < ends + _HALF_LETTER)
    is_gap, is_wide_gap = is_near.any(1), is_near[:, ends - starts > _WIDE_GAP].any(1)
    is_wide = np.add.reduceat(is_wide_gap, columns)[:-1] * (places[1] - places[0]) > _WIDE_GAP
    for i in np.flatnonzero((chances > _LEAST) | is_wide).tolist():
        between = slice(columns[i], columns[i + 1])
        if chances[i] > _SURE and is_space[between].any():
            continue
        likeliest = columns[i] + np.where(is_free[between], probs[between], -1).argmax()
        context = f"{text[max(i - 1, 0) : i + 1]} {text[i + 1 : i + 3]}"
        needed = next(needed for pattern, needed in _NEEDED if pattern.search(context))
        if is_wide[i] or chances[i] > needed[int(is_gap[likeliest])]:
            is_space[likeliest] = is_free[likeliest]
        else:
            is_space[between] = False
    return is_space
