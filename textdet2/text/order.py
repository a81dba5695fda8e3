"""Reading order: words into lines, and lines from top to bottom, whichever way the page lies."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from textdet2.geometry.points import word_size
from textdet2.geometry.sides import split_sides

# A word continues a line within these limits. Lengths are in word heights.
_MAX_GAP = 2.5
_MAX_OVERLAP = 1.0
_MAX_DRIFT = 0.6
_MAX_HEIGHT_RATIO = 2.5
_MIN_COSINE = 0.6


def group_lines(polygons: Sequence[np.ndarray]) -> list[list[int]]:
    """The indices of the words of each line, both in reading order.

    Neighbouring words chain along their own direction, so a line may curve. Chains at the same
    level then share a line, as the cells of a table's row do.
    """
    if len(polygons) == 0:
        return []
    points = np.stack([split_sides(polygon, k=3)[0] for polygon in polygons])
    spines = (points[:, :3] + points[:, 3:]) / 2  # each word's start, middle and end
    heights = np.maximum(word_size(points)[1], 1e-3)
    along = _page_direction(spines)
    upright = spines @ np.array([along, (-along[1], along[0])]).T
    return _merge_rows(list(_chains(spines, heights)), upright, heights)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _page_direction(spines: np.ndarray) -> np.ndarray:
    """The direction in which most of the text runs, unswayed by a few words across it."""
    spans = spines[:, 2] - spines[:, 0]
    axes = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)])
    nearest = (spans @ axes.T).argmax(1)
    commonest = np.bincount(nearest, np.linalg.norm(spans, axis=1)).argmax()
    return _unit(spans[nearest == commonest].sum(0) + 1e-6 * axes[commonest])


def _links(spines: np.ndarray, heights: np.ndarray) -> list[list[int]]:
    """The pairs in which the second word could follow the first, nearest first."""
    starts, ends = shapely.points(spines[:, 0]), shapely.points(spines[:, 2])
    a, b = shapely.STRtree(starts).query(ends, "dwithin", _MAX_GAP * heights)
    leaving, entering = _unit(spines[a, 2] - spines[a, 1]), _unit(spines[b, 1] - spines[b, 0])
    along, step = _unit(leaving + entering), spines[b, 0] - spines[a, 2]
    low, high = np.minimum(heights[a], heights[b]), np.maximum(heights[a], heights[b])
    gap = (step * along).sum(1)
    drift = np.abs(step[:, 0] * along[:, 1] - step[:, 1] * along[:, 0])
    fits = (
        (((spines[b, 1] - spines[a, 1]) * along).sum(1) > 0)
        & (gap > -_MAX_OVERLAP * low)
        & (drift < _MAX_DRIFT * (low + high) / 2)
        & (high < _MAX_HEIGHT_RATIO * low)
        & ((leaving * entering).sum(1) > _MIN_COSINE)
    )
    order = np.argsort((gap + 2 * drift)[fits], kind="stable")
    return np.stack([a, b], axis=1)[fits][order].tolist()


def _chains(spines: np.ndarray, heights: np.ndarray) -> Iterator[list[int]]:
    by_last = {i: [i] for i in range(len(spines))}
    by_first = dict(by_last)
    for a, b in _links(spines, heights):
        if a in by_last and b in by_first and by_last[a] is not by_first[b]:  # never close a ring
            chain = by_last.pop(a) + by_first.pop(b)
            by_first[chain[0]] = by_last[chain[-1]] = chain
    yield from by_first.values()


def _merge_rows(
    chains: list[list[int]], spines: np.ndarray, heights: np.ndarray
) -> list[list[int]]:
    """Sorts chains by level, and joins those that stand side by side. Spines are upright."""
    extents = [
        (spines[chain, :, 1].mean(), spines[chain, :, 0].min(), spines[chain, :, 0].max(), chain)
        for chain in chains
    ]
    rows: list[list[tuple[float, float, list[int]]]] = []
    row_level = row_height = -np.inf
    for level, left, right, chain in sorted(extents):
        height = heights[chain].mean()
        is_level = level - row_level < _MAX_DRIFT * min(height, row_height)
        if not is_level or any(left < end and start < right for start, end, _ in rows[-1]):
            rows.append([])
            row_level, row_height = level, height
        rows[-1].append((left, right, chain))
    return [[word for *_, chain in sorted(row) for word in chain] for row in rows]
