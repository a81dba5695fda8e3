"""Straight crops of curved words: the one rule that training and every runtime share."""

import cv2
import numpy as np

from textdet2.geometry.points import frame_points, word_size
from textdet2.geometry.tps import tps_basis

BOX_CROP_SIZE = (64, 128)
BOX_CONTEXT = np.array([[1.0], [1.25], [1.5]], np.float32)  # scales a frame's centre, u and v

_ALIASING_STEP = 1.3  # source pixels per crop pixel above which bilinear sampling aliases
_MAX_WINDOW = 32_000  # cv2.remap refuses longer sides


def crop_word(image: np.ndarray, points: np.ndarray, height: int, width: int) -> np.ndarray:
    """Warps the word inside (2K, 2) boundary points to a (height, width, C) crop.

    Only the window around the word is touched. It is area-averaged down to about the crop's
    resolution first, and its border repeats where the word leaves the image.
    """
    points = np.asarray(points, np.float32)
    length, thickness = word_size(points)
    step = float(min(length / width, thickness / height))
    # The spline can bulge past its points, and the filters read a little further still.
    margin = 0.15 * thickness + 2 * step + 2
    size = np.array(image.shape[1::-1])
    low = np.clip(points.min(0) - margin, 0, size - 1).astype(int)
    high = np.clip(points.max(0) + margin, low + 1, size).astype(int)
    window, scale = _reduce(image[low[1] : high[1], low[0] : high[0]], step)
    sources = ((points - low) * scale - 0.5).astype(np.float32)
    grid = (tps_basis(len(points) // 2, height, width) @ sources).reshape(height, width, 2)
    return cv2.remap(window, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def crop_box(image: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """The crop in which the rectifier looks for a word: its frame, with some context."""
    return crop_word(image, frame_points(frame * BOX_CONTEXT, k=2), *BOX_CROP_SIZE)


def _reduce(window: np.ndarray, step: float) -> tuple[np.ndarray, np.ndarray]:
    step = max(step if step > _ALIASING_STEP else 1.0, max(window.shape) / _MAX_WINDOW)
    size = np.array(window.shape[1::-1])
    reduced = np.maximum(size / step, 1).round().astype(int)
    return resize(window, *reduced[::-1]), reduced / size


def resize(image: np.ndarray, height: int, width: int) -> np.ndarray:
    """Resizes without aliasing, at a fraction of the cost of one general area filter.

    OpenCV has a fast path for exact halving only, so this halves while it can and leaves the last
    factor, which is under two, to the bilinear filter.
    """
    while image.shape[0] >= 2 * height and image.shape[1] >= 2 * width:
        rows, columns = image.shape[0] // 2, image.shape[1] // 2
        # Bilinear sampling at a step of about two is the mean of each 2x2 block.
        image = cv2.resize(image, (columns, rows), interpolation=cv2.INTER_LINEAR)
    if image.shape[:2] == (height, width):
        return image
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)
