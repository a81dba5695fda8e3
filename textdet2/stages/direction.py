"""Finds the direction along which a page's lines run, from its outlines."""

from collections.abc import Sequence

import cv2
import numpy as np

RIGHT = np.array([1.0, 0.0])
TALLEST_LETTER = 3.5  # in its own widths

_SEARCH = np.radians(np.arange(-4, 4.1, 0.2))  # around the angle that the words' own shapes give
_LEVEL_BONUS = 1.03  # Most pages lie exactly level.
_BINS_PER_HEIGHT = 8
_MAX_BINS = 100_000


def page_direction(polygons: Sequence[np.ndarray], upright: bool) -> np.ndarray:
    """The unit vector along which most long words lie, pointing right or else down.

    It takes two words to turn a page on its side. Readings tell later whether it points backwards.
    """
    if not len(polygons):
        return RIGHT
    boxes = [cv2.minAreaRect(np.ascontiguousarray(polygon, np.float32)) for polygon in polygons]
    centres, sides, degrees = map(np.array, zip(*boxes, strict=True))
    angles = np.radians(degrees + 90 * (sides[:, 0] < sides[:, 1]))
    angles, (short, long) = (angles + np.pi / 4) % np.pi - np.pi / 4, np.sort(sides).T
    weights, is_level = long - 2 * short, angles < np.pi / 4
    steep, level = ~is_level & (long > TALLEST_LETTER * short), is_level & (weights > 0)
    is_turned = not upright and steep.sum() > 1 and weights[steep].sum() > 2 * weights[level].sum()
    if not (voters := steep if is_turned else level).any():
        return RIGHT
    order = np.flatnonzero(voters)[np.argsort(angles[voters])]
    median = order[np.searchsorted(weights[order].cumsum(), weights[order].sum() / 2)]
    angle = _align_rows(centres, float(np.median(short[voters])), angles[median])
    return np.array([np.cos(angle), np.sin(angle)])


def _align_rows(centres: np.ndarray, height: float, rough: float) -> float:
    """The nearby angle at which the most words share rows. A short word's own angle is inexact."""
    square = np.pi / 2 * round(rough / (np.pi / 2))
    is_near = abs(rough - square) <= _SEARCH[-1]
    angles = np.append(rough + _SEARCH, square if is_near else rough)
    levels = centres[:, 1] * np.cos(angles)[:, None] - centres[:, 0] * np.sin(angles)[:, None]
    levels -= levels.min(1, keepdims=True)
    levels /= max(height / _BINS_PER_HEIGHT, levels.max() / _MAX_BINS, 1e-3)
    blur = np.array([1.0, 2, 3, 2, 1])
    scores = np.array(
        [np.square(np.convolve(np.bincount(row), blur)).sum() for row in levels.astype(int)]
    )
    scores[-1] *= _LEVEL_BONUS
    return float(angles[scores.argmax()])
