"""Spots print that is too small for the detector to see, as a smudge on a plain ground."""

from collections.abc import Sequence

import cv2
import numpy as np

from textdet2.geometry.crops import resize
from textdet2.stages.ground import is_mostly_plain

_MIN_CONTRAST = 24
_MIN_LETTERS = 2
_MAX_SMUDGES = 200
_MAX_WINDOWS = 4
_MARGIN = 12  # pixels of the look, around a smudge


def find_small_print(
    image: np.ndarray, scale: float, known: Sequence[np.ndarray], max_size: float
) -> list[tuple[tuple[int, int, int, int], float]]:
    """Windows of the image that hold small print outside the `known` outlines, and its size there.

    Print is small if it is under `max_size` pixels high at `scale`. A photo has no such windows.
    """
    if scale > 1 or not is_mostly_plain(image):
        return []
    height, width = (max(round(side * scale), 1) for side in image.shape[:2])
    edges = _edges(resize(image, height, width))
    for polygon in known:
        ring = [(scale * polygon).astype(np.int32)]
        cv2.polylines(cv2.fillPoly(edges, ring, (0,)), ring, True, (0,), 5)
    joined = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((1, 5), np.uint8))
    x, y, w, h, area = cv2.connectedComponentsWithStats(joined)[2][1:].T
    likely = np.flatnonzero((h < max_size + 2) & (w > 1.5 * h) & (area > 0.5 * w * h))
    boxes = np.stack([x, y, x + w, y + h], axis=1)[likely[:_MAX_SMUDGES]]
    sizes = np.array([_letter_height(image, box / scale) for box in boxes])
    if not sizes.any():
        return []
    return _gather(boxes[sizes > 0], sizes[sizes > 0], (height, width), scale, image.shape)


def _edges(pixels: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    spread = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return cv2.threshold(spread, _MIN_CONTRAST, 1, cv2.THRESH_BINARY)[1]


def _letter_height(image: np.ndarray, box: np.ndarray) -> float:
    """The height of the print in a box, at full resolution; 0 for a rule, a speck or a texture."""
    left, top, right, bottom = box.astype(int)
    grey = cv2.cvtColor(image[top : bottom + 1, left : right + 1], cv2.COLOR_RGB2GRAY)
    _, ink = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    if ink[[0, -1]].mean() > 0.5:
        ink = 1 - ink
    heights = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_HEIGHT]
    is_print = (heights >= 5).sum() >= _MIN_LETTERS and ink[[0, -1]].mean() < 0.1
    return 1.3 * float(heights.max()) if is_print else 0.0


def _gather(
    boxes: np.ndarray, sizes: np.ndarray, shape: tuple[int, int], scale: float, full: Sequence[int]
) -> list[tuple[tuple[int, int, int, int], float]]:
    """A few windows that hold all the boxes."""
    margin = _MARGIN
    while True:
        mask = np.zeros(shape, np.uint8)
        for left, top, right, bottom in (boxes + margin * np.array([-2, -1, 2, 1])).clip(0):
            mask[top:bottom, left:right] = 1
        count, groups, stats, _ = cv2.connectedComponentsWithStats(mask)
        if count - 1 <= _MAX_WINDOWS:
            break
        margin *= 2
    corners = np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]]) / scale
    windows = corners.round().clip(0, (full[1], full[0]) * 2).astype(int).tolist()
    owners = groups[boxes[:, 1], boxes[:, 0]]
    return [(tuple(w), float(np.median(sizes[owners == i]))) for i, w in enumerate(windows, 1)]
