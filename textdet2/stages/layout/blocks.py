"""Parts a region's lines into blocks: paragraphs, headings and tables."""

from collections.abc import Set
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from textdet2.stages.layout.directions import Flow

# In heights of the text: a blank parts two lines if it is wider by this than those nearby, or if
# it is this wide.
_EXTRA_BLANK, _WIDE_BLANK = 0.35, 3.0
_NEARBY = 2  # lines


def split_blocks(flow: Flow, rows: list[list[int]], openers: Set[int]) -> list[list[list[int]]]:
    """The rows of each block. A row that starts with one of the `openers` starts a block."""
    if len(rows) < 2:
        return [rows]
    levels = np.array([flow.boxes[row, 1::2].mean() for row in rows])
    heights = np.array([flow.heights[row].mean() for row in rows])
    return split_at(rows, find_blanks(levels, heights) | [row[0] in openers for row in rows[1:]])


def find_blanks(levels: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Whether each of two or more lines, but the last, is set apart from the next."""
    pitches, lower = np.diff(levels), np.minimum(heights[:-1], heights[1:])
    # What is nearer than a line's height, such as an exponent, does not show the usual pitch.
    padded = np.pad(np.where(pitches < 0.8 * lower, np.inf, pitches), _NEARBY, "edge")
    usual = sliding_window_view(padded, 2 * _NEARBY + 1).min(1)
    blanks = pitches - (heights[:-1] + heights[1:]) / 2
    return (pitches - usual > _EXTRA_BLANK * lower) | (blanks > _WIDE_BLANK * lower)


def split_at[Item](items: list[Item], is_break: np.ndarray) -> list[list[Item]]:
    """Cuts a list after each item for which `is_break`, which is one shorter, holds."""
    starts = [0, *(np.flatnonzero(is_break) + 1).tolist(), len(items)]
    return [items[start:end] for start, end in pairwise(starts)]
