"""The thin-plate spline that maps a straight crop onto a curved word."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from textdet2.geometry.points import height_share

# Width over height of the rectangle that holds the control points. The spline is not invariant
# to uneven scaling, so this stays the same whatever the size of the crop.
CONTROL_ASPECT = 4.0


def control_points(k: int) -> np.ndarray:
    """The (2K, 2) places in the crop that the boundary points map from: top row, then bottom."""
    x = np.linspace(0, CONTROL_ASPECT, k)
    return np.stack([np.tile(x, 2), np.repeat([0.0, 1.0], k)], axis=1)


@lru_cache(maxsize=64)
def tps_basis(k: int, height: int, width: int) -> np.ndarray:
    """The (height * width, 2K) matrix that takes boundary points to each crop pixel's source.

    With the control points fixed on the crop's side, the spline is linear in the boundary points:
    a sampling grid is `tps_basis(...) @ points`, which differentiates and exports as one product.
    The result is cached: do not write to it.
    """
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    pixels = np.stack([x.ravel() * CONTROL_ASPECT, y.ravel()], axis=1)
    # Column-major, which makes its product with a few points several times faster.
    return np.asfortranarray(_weights(pixels, k), np.float32)


def tps_grid(points: np.ndarray, height: int, width: int) -> np.ndarray:
    """The (2, height, width) x and y that each crop pixel comes from, for (2K, 2) points."""
    basis = tps_basis(len(points) // 2, height, width)
    return _product(points.T, basis.T).reshape(2, height, width)


def slice_word(points: np.ndarray, starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
    """The boundary points of a stretch of each of (..., 2K, 2) words.

    `starts` and `ends` are shares of each word's length. Beyond 0 and 1 the word's curve goes on.
    """
    k = points.shape[-2] // 2
    starts, ends = np.asarray(starts)[..., None], np.asarray(ends)[..., None]
    x, y = control_points(k).T
    places = np.stack(np.broadcast_arrays(CONTROL_ASPECT * starts + (ends - starts) * x, y), -1)
    weights = _weights(places.reshape(-1, 2), k).reshape(*places.shape[:-1], 2 * k)
    return (weights @ points).astype(np.float32)


def extend_word(points: np.ndarray, before: ArrayLike, after: ArrayLike) -> np.ndarray:
    """Lengthens (..., 2K, 2) words at their start and end, by so many of their heights.

    A negative amount shortens a word, by a third of its length at most.
    """
    share = height_share(points)
    first, last = (np.clip(share * np.asarray(amount), -1 / 3, 1) for amount in (before, after))
    return slice_word(points, -first, 1 + last)


def _weights(places: np.ndarray, k: int) -> np.ndarray:
    """For (N, 2) places in the crop, the (N, 2K) share that each boundary point has in them."""
    return _product(_features(places, control_points(k)), _coefficients(k))


@cache
def _coefficients(k: int) -> np.ndarray:
    controls = control_points(k)
    at_controls = _features(controls, controls)
    side_conditions = np.hstack([at_controls[:, 2 * k :].T, np.zeros((3, 3))])
    return np.linalg.inv(np.vstack([at_controls, side_conditions]))[:, : 2 * k]


def _product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`a @ b` without BLAS, whose threads go on spinning afterwards, on the networks' cores."""
    return np.einsum("ik,kj->ij", a, b)


def _features(points: np.ndarray, controls: np.ndarray) -> np.ndarray:
    """Each point's radial terms r² ln r², then its affine terms 1, x, y."""
    r2 = (points[:, :1] - controls[:, 0]) ** 2 + (points[:, 1:] - controls[:, 1]) ** 2
    radial = r2 * np.log(np.maximum(r2, np.finfo(float).tiny))
    return np.hstack([radial, np.ones((len(points), 1)), points])
