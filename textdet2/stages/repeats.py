"""Drops what was read twice, because a line ran across an outline that is not one of its own."""

import numpy as np
import shapely

from textdet2.document import Word
from textdet2.geometry.points import points_to_polygon, word_size
from textdet2.geometry.polygons import to_shapes

_COVERED = 0.8  # of a word's area
_MIN_HEIGHT_RATIO = 0.5  # Smaller print among a word's letters is a word of its own.


def drop_repeats(words: list[Word]) -> list[Word]:
    """The rectified words, but those that lie inside a longer one of about their height."""
    if len(words) < 2:
        return words
    shapes = to_shapes([word.polygon for word in words])
    heights = word_size(points_to_polygon(np.stack([word.polygon for word in words])))[1]
    lengths = np.array([len(word.text or "") for word in words])
    pairs = shapely.STRtree(shapes).query(shapes)
    a, b = pairs
    a, b = pairs[:, (lengths[a] < lengths[b]) & (heights[a] > _MIN_HEIGHT_RATIO * heights[b])]
    shared = shapely.area(shapely.intersection(shapes[a], shapes[b]))
    repeats = set(a[shared > _COVERED * shapely.area(shapes[a])].tolist())
    return [word for i, word in enumerate(words) if i not in repeats]
