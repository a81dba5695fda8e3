"""Areas and overlaps of many polygons at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely


class Overlaps(NamedTuple):
    """The pairs of two sets of shapes whose interiors meet, sorted by `first`, then `second`."""

    first: np.ndarray
    second: np.ndarray
    area: np.ndarray


def to_shapes(polygons: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """Valid shapely geometries: a bow-tie keeps both lobes, and what has no area is empty."""
    shapes = np.full(len(polygons), shapely.Polygon(), dtype=object)
    if usable := [i for i, polygon in enumerate(polygons) if len(polygon) >= 3]:
        vertices = np.concatenate([polygons[i] for i in usable])
        owners = np.repeat(np.arange(len(usable)), [len(polygons[i]) for i in usable])
        shapes[usable] = shapely.polygons(shapely.linearrings(vertices, indices=owners))
    broken = ~shapely.is_valid(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    return shapes


def overlaps(first: np.ndarray, second: np.ndarray) -> Overlaps:
    """Intersects two arrays from `to_shapes`, at a cost that follows the pairs that are near."""
    i, j = shapely.STRtree(second).query(first)
    area = shapely.area(shapely.intersection(first[i], second[j]))
    order = np.lexsort((j, i))
    order = order[area[order] > 0]
    return Overlaps(i[order], j[order], area[order])


def polygon_nms(
    polygons: Sequence[np.ndarray] | np.ndarray,
    scores: np.ndarray,
    threshold: float,
    *,
    of_smaller: bool = False,
) -> np.ndarray:
    """The indices that survive greedy suppression, best score first.

    Two polygons clash when their intersection exceeds `threshold` times their union or, with
    `of_smaller`, times the smaller one, which also removes a fragment inside a whole word.
    """
    order = np.argsort(-np.asarray(scores), kind="stable")
    shapes = to_shapes(polygons)[order]
    areas = shapely.area(shapes)
    i, j = shapely.STRtree(shapes).query(shapes)
    i, j = i[i < j], j[i < j]
    shared = shapely.area(shapely.intersection(shapes[i], shapes[j]))
    whole = np.minimum(areas[i], areas[j]) if of_smaller else areas[i] + areas[j] - shared
    clash = shared > threshold * whole
    kept = np.ones(len(order), bool)
    for better, worse in sorted(zip(i[clash], j[clash], strict=True)):
        kept[worse] &= not kept[better]
    return order[kept]
