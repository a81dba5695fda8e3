"""Groups the words of a region into lines, from top to bottom."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from textdet2.geometry.links import MAX_DRIFT, chain
from textdet2.stages.layout.directions import Flow


def group_rows(flow: Flow, regions: Sequence[Sequence[int]]) -> list[list[list[int]]]:
    """For each region, the words of each of its lines.

    Neighbouring words chain along their own direction, so a line may curve. Chains at the same
    level then share a line, as the cells of a table's row do.
    """
    owners = np.zeros(len(flow.words), int)
    for i, region in enumerate(regions):
        owners[region] = i
    pairs = flow.links.pairs
    chains: list[list[list[int]]] = [[] for _ in regions]
    for run in chain(len(owners), pairs[owners[pairs[:, 0]] == owners[pairs[:, 1]]].tolist()):
        chains[owners[run[0]]].append(run)
    return [_merge_level(flow, runs) for runs in chains]


def _merge_level(flow: Flow, chains: list[list[int]]) -> list[list[int]]:
    """Sorts chains by level, and joins those that stand side by side."""
    boxes = flow.boxes
    extents = [
        (boxes[run, 1::2].mean(), boxes[run, 0].min(), boxes[run, 2].max(), run) for run in chains
    ]
    rows: list[list[tuple[float, float, list[int]]]] = []
    row_level = row_height = -np.inf
    for level, left, right, run in sorted(extents):
        height = flow.heights[run].mean()
        is_level = level - row_level < MAX_DRIFT * min(height, row_height)
        place = bisect(rows[-1], (left, right, run)) if is_level else 0
        beside = rows[-1][max(place - 1, 0) : place + 1] if is_level else ()
        if not is_level or any(left < end and start < right for start, end, _ in beside):
            rows.append([])
            row_level, row_height, place = level, height, 0
        rows[-1].insert(place, (left, right, run))
    return [[word for *_, run in row for word in run] for row in rows]
