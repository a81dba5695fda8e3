"""Gives the blocks that run sideways their places among the others."""

import numpy as np
import shapely

from textdet2.document import Word

Rows = list[list[Word]]


def insert_notes(body: list[Rows], notes: list[Rows]) -> list[Rows]:
    """A note in the margin comes last.

    One among the text, such as a table's header, comes just before the block that it starts at.
    """
    if not notes:
        return body
    hulls, own = (np.array([*map(_hull, blocks)]) for blocks in (body, notes))
    area = shapely.oriented_envelope(shapely.geometrycollections(hulls))
    starts = shapely.points([note[0][0].polygon[0] for note in notes])
    nearest = shapely.STRtree(hulls).nearest(starts)
    places = np.where(shapely.contains(area, shapely.centroid(own)), nearest, len(body))
    blocks = [*notes, *body]
    return [blocks[i] for i in np.argsort([*places, *range(len(body))], kind="stable")]


def _hull(block: Rows) -> shapely.Geometry:
    points = np.concatenate([word.polygon for row in block for word in row])
    return shapely.convex_hull(shapely.multipoints(points))
