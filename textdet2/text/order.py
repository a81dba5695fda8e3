"""Reading order: words into lines, and lines from top to bottom, whichever way the page lies."""

from collections.abc import Sequence

import numpy as np

from textdet2.geometry.links import MAX_DRIFT, chain, find_links
from textdet2.geometry.points import centre_line, unit, word_size
from textdet2.geometry.sides import split_sides

_MAX_GAP = 2.5  # in word heights, between neighbours of a chain


def group_lines(polygons: Sequence[np.ndarray]) -> list[list[int]]:
    """The indices of the words of each line, both in reading order.

    Neighbouring words chain along their own direction, so a line may curve. Chains at the same
    level then share a line, as the cells of a table's row do.
    """
    if len(polygons) == 0:
        return []
    points = np.stack([split_sides(polygon)[0] for polygon in polygons])
    chains = chain(len(points), find_links(points, _MAX_GAP).pairs.tolist())
    spines = centre_line(points)
    x, y = _page_direction(spines)
    return _merge_rows(chains, spines @ np.array([[x, -y], [y, x]]), word_size(points)[1])


def _page_direction(spines: np.ndarray) -> np.ndarray:
    """The direction in which most of the text runs, unswayed by a few words across it."""
    spans = spines[:, -1] - spines[:, 0]
    axes = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)])
    nearest = (spans @ axes.T).argmax(1)
    commonest = np.bincount(nearest, np.linalg.norm(spans, axis=1)).argmax()
    return unit(spans[nearest == commonest].sum(0) + 1e-6 * axes[commonest])


def _merge_rows(
    chains: list[list[int]], spines: np.ndarray, heights: np.ndarray
) -> list[list[int]]:
    """Sorts chains by level, and joins those that stand side by side. Spines are upright."""
    extents = [
        (spines[run, :, 1].mean(), spines[run, :, 0].min(), spines[run, :, 0].max(), run)
        for run in chains
    ]
    rows: list[list[tuple[float, float, list[int]]]] = []
    row_level = row_height = -np.inf
    for level, left, right, run in sorted(extents):
        height = heights[run].mean()
        is_level = level - row_level < MAX_DRIFT * min(height, row_height)
        if not is_level or any(left < end and start < right for start, end, _ in rows[-1]):
            rows.append([])
            row_level, row_height = level, height
        rows[-1].append((left, right, run))
    return [[word for *_, run in sorted(row) for word in run] for row in rows]
