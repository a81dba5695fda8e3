"""Parts a page's body from its sideways notes, and turns each upright."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textdet2.document import Word
from textdet2.geometry.headings import main_heading, turn_back, word_headings
from textdet2.geometry.links import Links, chain, find_links
from textdet2.geometry.points import word_size
from textdet2.text.order import is_right_to_left

_MAX_GAP = 2.5  # in word heights, between neighbours in a line
_MIN_NOTE = 3.0  # in its heights. Anything shorter stays in its row, whichever way it lies.
_STEEP = np.sin(np.radians(60))


@dataclass(frozen=True, eq=False)
class Flow:
    """Words that run one way, in a frame where that is rightwards and lines follow downwards.

    Attributes:
        boxes: (N, 4) left, top, right and bottom.
        heights: of each word. That of a curved one is less than its box's.
        links: the words that could follow one another.
        is_mirrored: the script reads from right to left, so the frame is a mirror image.
    """

    words: Sequence[Word]
    boxes: np.ndarray
    heights: np.ndarray
    links: Links
    is_mirrored: bool


def split_by_direction(words: Sequence[Word], points: np.ndarray) -> list[Flow]:
    """The body of the page, and then any notes that run down or up beside it."""
    links, (lengths, heights) = find_links(points, _MAX_GAP), word_size(points)
    headings = word_headings(points)
    sines = np.sin(np.angle(headings / main_heading(headings)))
    turns, sides = np.sign(sines) * (np.abs(sines) > _STEEP), np.zeros(len(words))
    if turns.any():
        for run in chain(len(words), links.pairs.tolist()):
            if not np.ptp(turns[run]) and lengths[run].sum() > _MIN_NOTE * heights[run].max():
                sides[run] = turns[run]
    groups = (np.flatnonzero(sides == side) for side in (0, 1, -1))
    return [
        _flow([words[i] for i in group.tolist()], points[group], _among(links, group))
        for group in groups
        if len(group)
    ]


def _flow(words: list[Word], points: np.ndarray, links: Links) -> Flow:
    local = turn_back(points, main_heading(word_headings(points)))
    if is_mirrored := is_right_to_left(word.text or "" for word in words):
        local, links = local * (-1, 1), links._replace(pairs=links.pairs[:, ::-1])
    boxes = np.hstack([local.min(1), local.max(1)])
    return Flow(words, boxes, np.maximum(word_size(points)[1], 1e-3), links, is_mirrored)


def _among(links: Links, group: np.ndarray) -> Links:
    is_kept = np.isin(links.pairs, group).all(1)
    return Links(np.searchsorted(group, links.pairs[is_kept]), links.gaps[is_kept])
