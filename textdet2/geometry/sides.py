"""Boundary points of a labelled polygon: find its two long sides and sample them evenly.

Inside this module a point is the complex number x + iy, so a positive angle is a clockwise turn
on screen. *Corners* are four vertex indices: top left, top right, bottom right, bottom left.
"""

from functools import cache
from itertools import combinations, combinations_with_replacement

import cv2
import numpy as np
from numpy.typing import ArrayLike

_MIN_CORNER_TURN = np.radians(30)
_MIN_END_TURN = np.radians(120)  # the two corners of a square end turn by 180 degrees
_MAX_END_RATIO = 2.5  # between the lengths of the two ends
_MAX_CANDIDATES = 16  # vertices tried as corners; the search grows with their fourth power
_MIN_LETTER_ASPECT = 0.15  # least width of a letter in a word, as a share of its height


def split_sides(polygon: ArrayLike, k: int = 7, letters: int = 1) -> tuple[np.ndarray, bool]:
    """Turn a polygon of any vertex count, start and winding into boundary points.

    Args:
        polygon: (P, 2) finite vertices, P >= 1.
        k: points on each side.
        letters: length of the transcription, if known. It tells a tall `I`, whose order is
            kept, from a long word whose quadrilateral starts at the wrong corner.

    Returns:
        (2k, 2) points, k along the top and then k along the bottom, both in reading direction;
        and whether the vertex order (clockwise from the top left) gave that direction. If not,
        the shape decided the ends, and the word is taken to run more rightwards than leftwards.
    """
    ring = _distinct(_to_complex(polygon))
    if len(ring) < 3:
        return np.tile(_to_xy(_resample(np.sort(ring), k)), (2, 1)), False
    corners, ordered = _labelled_corners(ring, letters), True
    if corners is None:
        ring, corners, ordered = _guess_corners(ring)
    a, b, c, d = corners
    top, bottom = _resample(_chain(ring, a, b), k), _resample(_chain(ring, c, d)[::-1], k)
    if not ordered and _runs_backwards(top + bottom):
        top, bottom = bottom[::-1], top[::-1]
    return _to_xy(np.concatenate([top, bottom])), ordered


def _labelled_corners(ring: np.ndarray, letters: int) -> list[int] | None:
    """The corners if half the vertices run along the top and the rest back along the bottom."""
    count, half = len(ring), len(ring) // 2
    if count % 2:
        return None
    corners, turns = [0, half - 1, half, count - 1], _turns(ring)
    if count > 4:
        a, b, c, d = turns[corners].tolist()
        sharp = min(a, b, c, d) > _MIN_CORNER_TURN and min(a + d, b + c) > _MIN_END_TURN
        short, long = sorted([abs(ring[0] - ring[-1]), abs(ring[half] - ring[half - 1])])
        return corners if sharp and long < _MAX_END_RATIO * short else None
    a, b, c, d = ring.tolist()
    aspect = (abs(b - a) + abs(c - d)) / (abs(d - a) + abs(c - b))
    too_narrow = letters > 1 and aspect < min(1.0, _MIN_LETTER_ASPECT * letters)
    return corners if turns.sum() > np.pi and not too_narrow else None


def _guess_corners(ring: np.ndarray) -> tuple[np.ndarray, list[int], bool]:
    """A clockwise ring, its corners by shape alone, and whether the given order agrees."""
    if len(ring) == 4 and abs(_turns(ring).sum()) < np.pi:  # a bow-tie
        ring = ring[np.argsort(np.angle(ring - ring.mean()))]
    clockwise = bool((ring.conj() * np.roll(ring, -1)).imag.sum() > 0)
    if not clockwise:
        ring = ring[::-1]
    salient = _salient_vertices(ring)
    choices = salient[_corner_choices(len(salient))]
    corners = choices[_ribbon_cost(ring, choices).argmin()].tolist()
    return ring, corners, clockwise and len(ring) > 4 and corners[::3] == [0, len(ring) - 1]


def _salient_vertices(ring: np.ndarray) -> np.ndarray:
    """Ascending indices of the few vertices that carry the shape."""
    points = _to_xy(ring - ring.mean()).astype(np.float32)
    perimeter = cv2.arcLength(points, closed=True)
    tolerance = max(0.1 * cv2.contourArea(points) / perimeter, 1e-4 * perimeter)
    while len(kept := cv2.approxPolyDP(points, tolerance, closed=True)) > _MAX_CANDIDATES:
        tolerance *= 1.5
    return np.unique(np.abs(kept - points).sum(axis=2).argmin(axis=1))


@cache
def _corner_choices(count: int) -> np.ndarray:
    """Every way to pick corners among `count` vertices. With under four, an end is a point."""
    pick = combinations if count >= 4 else combinations_with_replacement
    choices = np.array(list(pick(range(count), 4)))
    return np.concatenate([choices, np.roll(choices, -1, axis=1)])


def _ribbon_cost(ring: np.ndarray, choices: np.ndarray) -> np.ndarray:
    """Score (M, 4) corner choices: the true sides of a word stay close and evenly apart."""
    closed = np.append(ring, ring[0])
    along = _arc_lengths(closed)
    perimeter, starts = along[-1], along[choices]
    spans = (np.roll(starts, -1, axis=1) - starts) % perimeter  # top, end, bottom, start
    steps = np.linspace(0, 1, 7)[1:-1]
    top = np.interp((starts[:, :1] + spans[:, :1] * steps) % perimeter, along, closed)
    bottom = np.interp((starts[:, 3:] - spans[:, 2:3] * steps) % perimeter, along, closed)
    rungs = np.hstack([np.abs(top - bottom), spans[:, 1::2]])
    cost = rungs.mean(axis=1) + 1.5 * rungs.std(axis=1)
    return np.where(spans[:, ::2].min(axis=1) > 0, cost, np.inf)


def _runs_backwards(line: np.ndarray) -> bool:
    """Whether a line heads left or, if within a few degrees of vertical, up."""
    heading = line[-1] - line[0]
    return bool(heading.real + 0.1 * heading.imag < 0)


def _turns(ring: np.ndarray) -> np.ndarray:
    """The clockwise turn at each vertex, in radians."""
    wrapped = np.concatenate([ring[-1:], ring, ring[:1]])
    edges = wrapped[1:] - wrapped[:-1]
    return np.angle(edges[1:] * edges[:-1].conj())


def _chain(ring: np.ndarray, first: int, last: int) -> np.ndarray:
    if first <= last:
        return ring[first : last + 1]
    return np.concatenate([ring[first:], ring[: last + 1]])


def _distinct(ring: np.ndarray) -> np.ndarray:
    """Drop each vertex that its successor repeats."""
    moves = ring != np.concatenate([ring[1:], ring[:1]])
    return ring[moves] if moves.any() else ring[:1]


def _arc_lengths(line: np.ndarray) -> np.ndarray:
    return np.concatenate([[0.0], np.abs(line[1:] - line[:-1]).cumsum()])


def _resample(line: np.ndarray, k: int) -> np.ndarray:
    """Algorithm 1 of the Boundary paper, and the last point, which as printed it never emits."""
    along = _arc_lengths(line)
    return np.interp(np.arange(k) * (along[-1] / max(k - 1, 1)), along, line)


def _to_complex(points: ArrayLike) -> np.ndarray:
    return np.ascontiguousarray(points, dtype=np.float64).reshape(-1, 2).view(np.complex128)[:, 0]


def _to_xy(points: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(points).view(np.float64).reshape(-1, 2)
