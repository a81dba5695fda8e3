"""The band that runs through a line's words and the gaps between them.

A *band* has the layout of boundary points, (2M, 2), with as many *rungs* (pairs of a top and a
bottom point) as its shape needs: two if it is straight. Its sides are straight between rungs.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from textdet2.geometry.boxes import min_area_box
from textdet2.geometry.points import centre_line, unit, word_size
from textdet2.geometry.polygons import to_shapes
from textdet2.geometry.tps import smooth_points

# Lengths are in word heights.
_MAX_WARP = 0.1  # how far the points of a straight word may lie from a rectangle
_MAX_STRAIGHT_HEIGHT = 1.4  # of a straight line, over that of its tallest word
_MAX_LEVELLING = 0.5
_RUNG_SPACING = 0.25
_FAR = 1e5  # pixels


def fit_band(words: np.ndarray) -> np.ndarray:
    """The band of (N, 2K, 2) words in reading order."""
    band = straight_band(words)
    return curved_band(words) if band is None else band


def straight_band(words: np.ndarray) -> np.ndarray | None:
    """The rectangle around some words, if they are rectangles that stand in a row."""
    heights = word_size(words)[1]
    if (_warp(words) > _MAX_WARP * heights).any():
        return None
    spines, points = centre_line(words), words.reshape(-1, 2)
    along = unit((spines[:, -1] - spines[:, 0]).sum(0))
    band = rectangle_along(points, along)
    if word_size(band)[1] > 1.1 * heights.max():  # The row may be steeper than its words seem.
        tightest = unit(min_area_box(points)[1])
        tilted = rectangle_along(points, tightest if tightest @ along > 0 else -tightest)
        band = tilted if 1.1 * word_size(tilted)[1] < word_size(band)[1] else band
    return band if word_size(band)[1] <= _MAX_STRAIGHT_HEIGHT * heights.max() else None


def rectangle_along(points: np.ndarray, along: np.ndarray) -> np.ndarray:
    """The straight band around (P, 2) points that reads in the unit direction `along`."""
    axes = np.array([along, (-along[1], along[0])], np.float32)
    local = points @ axes.T
    (left, top), (right, bottom) = local.min(0), local.max(0)
    return np.array([(left, top), (right, top), (left, bottom), (right, bottom)]) @ axes


def curved_band(words: np.ndarray) -> np.ndarray:
    """A band that follows each word's own sides."""
    sides = _rungs(smooth_points(_level(words)))
    # Neighbours may overlap, and the band must not double back there.
    steps = sides[1:, :, 0].mean(1) - sides[:-1, :, -1].mean(1)
    headings = (sides[:-1, :, -1] - sides[:-1, :, -2]).mean(1)
    for i in np.flatnonzero((steps * headings).sum(1) < 0):
        sides[i, :, -1] = sides[i + 1, :, 0] = (sides[i, :, -1] + sides[i + 1, :, 0]) / 2
    uneven = np.concatenate(sides, axis=1).reshape(-1, 2)
    length, height = map(float, word_size(uneven))
    rungs = int(np.clip(length / max(_RUNG_SPACING * height, 1), 4, 512))
    return slice_band(uneven, 0, length, rungs)


def slice_band(band: np.ndarray, start: float, end: float, k: int) -> np.ndarray:
    """A stretch of a band, as (2k, 2) evenly spaced points.

    `start` and `end` are pixels along its centre line. Past its ends the band goes straight on.
    """
    sides, spine = _rungs(band), centre_line(band)
    steps = np.diff(spine, axis=0)
    along = np.concatenate([[-_FAR, 0], np.hypot(*steps.T).cumsum()])
    along = np.append(along, along[-1] + _FAR)
    first, last = _FAR * unit(steps[[0, -1]].astype(float))
    sides = np.concatenate([sides[:, :1] - first, sides, sides[:, -1:] + last], axis=1)
    places = np.linspace(start, end, k)
    points = [np.interp(places, along, side[:, 0] + 1j * side[:, 1]) for side in sides]
    return np.concatenate(points)[:, None].view(float).astype(np.float32)


def extend_band(band: np.ndarray, before: float, after: float) -> np.ndarray:
    """Lengthens a band by so many of its heights, or shortens it by a third at most."""
    length, height = map(float, word_size(band))
    start, end = (max(amount * height, -length / 3) for amount in (before, after))
    return slice_band(band, -start, length + end, len(band) // 2)


def locate(band: np.ndarray, points: np.ndarray) -> np.ndarray:
    """How many pixels along the band's centre line each of (..., 2) points lies."""
    spine = shapely.linestrings(centre_line(band))
    return shapely.line_locate_point(spine, shapely.points(points))


def room_at_ends(
    bands: Sequence[np.ndarray], outlines: Sequence[np.ndarray] | np.ndarray, limit: float
) -> np.ndarray:
    """How far each band can be lengthened before it meets an outline: (N, 2) of its heights.

    An outline that holds a band's end is taken for the band's own.
    """
    if not len(bands):
        return np.zeros((0, 2))
    spines = np.array([centre_line(band)[[0, 1, -1, -2]] for band in bands]).reshape(-1, 2, 2)
    heights = np.maximum([word_size(band)[1] for band in bands], 1e-3).repeat(2)
    tips, outwards = spines[:, 0], unit(spines[:, 0] - spines[:, 1]) * heights[:, None]
    rays = shapely.linestrings(np.stack([tips, tips + limit * outwards], axis=1))
    shapes = to_shapes(outlines)
    ray, shape = shapely.STRtree(shapes).query(rays, "intersects")
    is_other = ~shapely.intersects_xy(shapes[shape], (tips - 0.15 * outwards)[ray])
    ray, shape = ray[is_other], shape[is_other]
    hits = shapely.intersection(rays[ray], shapes[shape])
    room = np.full(len(rays), limit, float)
    np.fmin.at(room, ray, shapely.distance(shapely.points(tips[ray]), hits) / heights[ray])
    return room.reshape(-1, 2)


def _rungs(points: np.ndarray) -> np.ndarray:
    """(..., 2K, 2) points as (..., 2 sides, K, 2)."""
    return points.reshape(*points.shape[:-2], 2, -1, 2)


def _warp(words: np.ndarray) -> np.ndarray:
    """How far, in pixels, each word is from a rectangle."""
    spines, sides = centre_line(words), _rungs(words)
    along = unit(spines[:, -1] - spines[:, 0])[:, None, None]
    levels = sides[..., 1] * along[..., 0] - sides[..., 0] * along[..., 1]
    slants = ((sides[:, :1] - sides[:, 1:]) * along).sum(-1)
    return np.maximum(np.ptp(levels, axis=2).max(1), np.abs(slants.mean((1, 2))) / 2)


def _level(words: np.ndarray) -> np.ndarray:
    """Heightens each word to its neighbours, so that small letters stay small beside capitals."""
    sides = _rungs(words)
    down = sides[:, 1] - sides[:, 0]
    growth = np.zeros((len(words), 2))
    for own, other, end in ((np.s_[:-1], np.s_[1:], -1), (np.s_[1:], np.s_[:-1], 0)):
        rung, beyond = down[own, None, end], sides[other, :, -1 - end] - sides[own, :, end]
        shares = (beyond * rung).sum(-1) / np.maximum((rung * rung).sum(-1), 1e-6)
        growth[own] = np.maximum(growth[own], shares * (-1, 1))
    shifts = growth.clip(0, _MAX_LEVELLING) * (-1, 1)
    return (sides + shifts[..., None, None] * down[:, None]).reshape(words.shape)
