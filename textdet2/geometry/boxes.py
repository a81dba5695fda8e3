"""Rotated boxes, held as frames.

A *frame* is a (3, 2) array: the centre c and the two full-length side vectors u and v, with v a
quarter turn clockwise from u on screen. The point (a, b) of the unit box [-0.5, 0.5]² lies at
c + a u + b v, so no code here depends on the sign of an angle.
"""

import cv2
import numpy as np

_UNIT_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], np.float32)


def min_area_box(polygon: np.ndarray) -> np.ndarray:
    """The frame of the smallest rectangle around a polygon: u is its long side, pointing right.

    Sides are at least one pixel long, so that a degenerate polygon still has a usable frame.
    """
    centre, (width, height), degrees = cv2.minAreaRect(np.ascontiguousarray(polygon, np.float32))
    if width < height:
        width, height, degrees = height, width, degrees + 90
    angle = np.radians((degrees + 90) % 180 - 90)
    x, y = np.cos(angle), np.sin(angle)
    width, height = max(width, 1), max(height, 1)
    return np.array([centre, (width * x, width * y), (-height * y, height * x)], np.float32)


def image_frame(height: float, width: float) -> np.ndarray:
    """The frame that covers a whole image."""
    return np.array([(width / 2, height / 2), (width, 0), (0, height)], np.float32)


def box_corners(frames: np.ndarray) -> np.ndarray:
    """The (..., 4, 2) corners of (..., 3, 2) frames, clockwise from the top left."""
    return frames[..., :1, :] + _UNIT_CORNERS @ frames[..., 1:, :]


def whole_image(width: int, height: int) -> np.ndarray:
    """The polygon of a word that fills its image."""
    return box_corners(image_frame(height, width))


def upright_box(polygon: np.ndarray) -> np.ndarray:
    """The corners of a polygon's axis-aligned bounding box."""
    return np.where(_UNIT_CORNERS < 0, polygon.min(0), polygon.max(0))
