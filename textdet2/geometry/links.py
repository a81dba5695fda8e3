"""Which word could follow which, along a line that may curve."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely

from textdet2.geometry.points import centre_line, unit, word_size

# Lengths are in word heights.
MAX_DRIFT = 0.6  # across the line
_MAX_OVERLAP = 1.0
_MAX_HEIGHT_RATIO = 2.5
_MIN_COSINE = 0.6


class Links(NamedTuple):
    """Pairs of a word and one that could follow it, the best aligned and nearest first."""

    pairs: np.ndarray  # (M, 2) indices
    gaps: np.ndarray  # (M,) in heights of the taller word


def find_links(points: np.ndarray, max_gap: float) -> Links:
    """Links words, given as (N, 2K, 2) boundary points, that are within `max_gap` heights."""
    spines, heights = centre_line(points), np.maximum(word_size(points)[1], 1e-3)
    starts, ends = spines[:, 0], spines[:, -1]
    reach = (max_gap + MAX_DRIFT) * heights
    a, b = shapely.STRtree(shapely.points(starts)).query(shapely.points(ends), "dwithin", reach)
    middles, third = spines.mean(1), max((spines.shape[1] - 1) // 3, 1)
    leaving, entering = unit(ends[a] - spines[a, -1 - third]), unit(spines[b, third] - starts[b])
    along, step = unit(leaving + entering), starts[b] - ends[a]
    low, high = np.minimum(heights[a], heights[b]), np.maximum(heights[a], heights[b])
    gap = (step * along).sum(1)
    drift = np.abs(step[:, 0] * along[:, 1] - step[:, 1] * along[:, 0])
    fits = np.flatnonzero(
        (((middles[b] - middles[a]) * along).sum(1) > 0)
        & (-_MAX_OVERLAP * low < gap)
        & (gap < max_gap * high)
        & (drift < MAX_DRIFT * (low + high) / 2)
        & (high < _MAX_HEIGHT_RATIO * low)
        & ((leaving * entering).sum(1) > _MIN_COSINE)
    )
    order = fits[np.argsort((gap + 2 * drift)[fits], kind="stable")]
    return Links(np.stack([a, b], axis=1)[order], (gap / high)[order])


def chain(count: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Strings `count` words together. Of pairs that compete for a word, the earlier wins."""
    by_last = {i: [i] for i in range(count)}
    by_first = dict(by_last)
    for a, b in pairs:
        if a in by_last and b in by_first and by_last[a] is not by_first[b]:  # never close a ring
            joined = by_last.pop(a) + by_first.pop(b)
            by_first[joined[0]] = by_last[joined[-1]] = joined
    return list(by_first.values())
