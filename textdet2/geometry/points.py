"""Boundary points, and their coding as offsets from a box's default points.

Shapes:
    points: (..., 2K, 2). K along the top of a word, then K along its bottom, both in reading
        direction.
    frames: (..., 3, 2), as in `boxes`.
    turn: (...) integers. The word reads along +u, +v, -u or -v of its frame for 0, 1, 2 or 3.

The coder takes NumPy arrays or torch tensors, and keeps the gradient of the latter.
"""

from functools import cache
from typing import Any

import numpy as np

NUM_TURNS = 4


@cache
def default_points(k: int) -> np.ndarray:
    """The (4, 2K, 2) points spread evenly along two sides of the unit box, for each turn."""
    a, b = np.tile(np.linspace(-0.5, 0.5, k), 2), np.repeat([-0.5, 0.5], k)
    return np.array([(a, b), (-b, a), (-a, -b), (b, -a)], np.float32).transpose(0, 2, 1)


def decode_points[Array: Any](offsets: Array, frames: Any, turn: Any = 0) -> Array:
    """Image points from offsets in the unit box (Boundary, equations 1 to 3)."""
    local = offsets + _defaults_like(offsets, turn)
    return (
        frames[..., :1, :]
        + local[..., :1] * frames[..., 1:2, :]
        + local[..., 1:] * frames[..., 2:, :]
    )


def encode_points[Array: Any](points: Array, frames: Any, turn: Any = 0) -> Array:
    """The offsets that `decode_points` turns into these points."""
    axes = frames[..., None, 1:, :]
    relative = (points - frames[..., :1, :])[..., None, :]
    return (relative * axes).sum(-1) / (axes * axes).sum(-1) - _defaults_like(points, turn)


def frame_points(frames: np.ndarray, k: int, turn: Any = 0) -> np.ndarray:
    """The boundary points of straight words that fill their frames."""
    return decode_points(np.zeros((2 * k, 2), np.float32), frames, turn)


def _defaults_like(array: Any, turn: Any) -> Any:
    defaults = default_points(array.shape[-2] // 2)
    return (defaults if isinstance(array, np.ndarray) else array.new_tensor(defaults))[turn]


def points_to_polygon[Array: Any](points: Array) -> Array:
    """The same points as a ring, clockwise from the top left. This is its own inverse."""
    k = points.shape[-2] // 2
    return points[..., [*range(k), *range(2 * k - 1, k - 1, -1)], :]


def centre_line(points: np.ndarray) -> np.ndarray:
    """The (..., K, 2) points midway between each word's two sides."""
    k = points.shape[-2] // 2
    return (points[..., :k, :] + points[..., k:, :]) / 2


def unit(vectors: np.ndarray) -> np.ndarray:
    """(..., 2) vectors at length one. A zero vector stays zero."""
    return vectors / np.maximum(_lengths(vectors)[..., None], 1e-9)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def word_size(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The length of each word's centre line, and its mean height."""
    k, spine = points.shape[-2] // 2, centre_line(points)
    length = _lengths(spine[..., 1:, :] - spine[..., :-1, :]).sum(-1)
    return length, _lengths(points[..., k:, :] - points[..., :k, :]).sum(-1) / k


def height_share(points: np.ndarray) -> np.ndarray:
    """Each word's height as a share of its length."""
    length, height = word_size(points)
    return height / np.maximum(length, 1e-3)


def heighten(points: np.ndarray, margin: float) -> np.ndarray:
    """Moves the top and the bottom of each word outwards by `margin` times its height."""
    k = points.shape[-2] // 2
    down = margin * (points[..., k:, :] - points[..., :k, :])
    return points + np.concatenate([-down, down], axis=-2)


def pad_points(points: np.ndarray, margin: float = 0.05) -> np.ndarray:
    """Likewise all four sides."""
    k, padded = points.shape[-2] // 2, heighten(points, margin)
    ends, inner = [0, k - 1, k, -1], [1, k - 2, k + 1, -2]
    reach = margin * word_size(points)[1][..., None, None]
    padded[..., ends, :] += reach * unit(padded[..., ends, :] - padded[..., inner, :])
    return padded
