"""Drops what was read twice, because a line ran across an outline that is not one of its own."""

import numpy as np
import shapely

from textdet2.document import Word
from textdet2.geometry.points import points_to_polygon, word_size
from textdet2.geometry.polygons import to_shapes

_COVERED, _SPECK_COVERED = 0.8, 0.6  # of a word's area
_MIN_HEIGHT_RATIO = 0.5  # Smaller print among a word's letters is a word of its own.
_SURE = 0.9


def drop_repeats(words: list[Word]) -> list[Word]:
    """The rectified words, less two kinds that show nothing of their own.

    One lies inside a longer word of about its height. The other is a lone character, doubtful or
    read twice, on the ink of a surer word, as when the dot of an `i` is outlined by itself.
    """
    if len(words) < 2:
        return words
    shapes = to_shapes([word.polygon for word in words])
    heights = word_size(points_to_polygon(np.stack([word.polygon for word in words])))[1]
    texts = np.array([word.text or "" for word in words])
    lengths, areas = np.strings.str_len(texts), shapely.area(shapes)
    scores = np.array([word.text_score or 1 for word in words])
    a, b = shapely.STRtree(shapes).query(shapes)
    is_piece = (lengths[a] < lengths[b]) & (heights[a] > _MIN_HEIGHT_RATIO * heights[b])
    is_weak = (scores[a] < _SURE) | (texts[a] == texts[b])
    is_speck = (lengths[a] == 1) & (scores[a] < scores[b]) & is_weak
    area = np.where(is_speck & (lengths[b] == 1), np.minimum(areas[a], areas[b]), areas[a])
    needed = area * np.where(is_speck, _SPECK_COVERED, _COVERED)
    a, b, needed = (values[is_piece | is_speck] for values in (a, b, needed))
    repeats = set(a[shapely.area(shapely.intersection(shapes[a], shapes[b])) > needed].tolist())
    return [word for i, word in enumerate(words) if i not in repeats]
