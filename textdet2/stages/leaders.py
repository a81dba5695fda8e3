"""Drops the dots that lead from a title to its page number, where each has its own outline.

Seen alone, a dot looks like a bullet.
"""

from itertools import compress

import numpy as np
import shapely

from textdet2.document import Word
from textdet2.geometry.links import chain, find_links
from textdet2.geometry.points import points_to_polygon
from textdet2.geometry.polygons import to_shapes

_DOTS = ("•", ".")
_MIN_DOTS = 4
_MAX_GAP = 7.0  # in heights of a dot's outline. The detector misses one here and there.


def drop_leaders(words: list[Word]) -> list[Word]:
    """The rectified words, less each close row of dots that has no word among them."""
    is_dot = np.array([word.text in _DOTS for word in words], bool)
    if is_dot.sum() < _MIN_DOTS:
        return words
    dots, points = np.flatnonzero(is_dot), np.stack([word.polygon for word in words])
    pairs = find_links(points_to_polygon(points[dots]), _MAX_GAP).pairs
    others = shapely.STRtree(to_shapes(list(points[~is_dot])))
    steps = shapely.linestrings(points[dots[pairs]].mean(2))
    pairs = np.delete(pairs, others.query(steps, "intersects")[0], axis=0)
    is_kept = np.ones(len(words), bool)
    for row in chain(len(dots), pairs.tolist()):
        is_kept[dots[row]] = len(row) < _MIN_DOTS
    return list(compress(words, is_kept))
