"""The thin-plate spline that maps a straight crop onto a curved word."""

from functools import cache, lru_cache

import numpy as np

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


def smooth_points(points: np.ndarray) -> np.ndarray:
    """(..., 2K, 2) boundary points with one more, on the spline, between each two of a side."""
    return _smoothing(points.shape[-2] // 2) @ points


@cache
def _smoothing(k: int) -> np.ndarray:
    return _weights(control_points(2 * k - 1), k).astype(np.float32)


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
