"""Noise, cut from one fixed sheet because fresh noise would cost more than the rest of a sample."""

from functools import cache

import cv2
import numpy as np

from textdet2.synth.rng import Rng

_SIDE = 768
_DEVIATION = 32


def noise(
    rng: Rng, shape: tuple[int, ...], grain: tuple[float, float] = (1, 1), coloured: bool = False
) -> np.ndarray:
    """(H, W, 3) uint8 Gaussian noise about 128, in blobs of `grain` (down, across) pixels."""
    height, width = shape[:2]
    rows, columns = (min(int(n / g) + 1, _SIDE) for n, g in zip(shape, grain, strict=False))
    y, x = rng.randint(0, _SIDE - rows), rng.randint(0, _SIDE - columns)
    patch = _sheet(coloured)[y : y + rows, x : x + columns]
    if rows > height and columns > width:
        return patch[:height, :width]
    return cv2.resize(patch, (width, height))


def roughen(
    rng: Rng,
    image: np.ndarray,
    deviation: float,
    grain: tuple[float, float] = (1, 1),
    coloured: bool = False,
) -> np.ndarray:
    """The image plus noise of about this standard deviation."""
    gain = deviation / _DEVIATION
    return cv2.addWeighted(image, 1, noise(rng, image.shape, grain, coloured), gain, -128 * gain)


def any_grain(rng: Rng, size: float) -> tuple[float, float]:
    """The blobs of stone or rust, or the streaks of wood and brushed metal, up to about `size`."""
    grain = rng.log_uniform(1, max(size, 2))
    return rng.choice(
        ((grain, grain), (grain, grain), (grain / 3 + 1, grain * 8), (grain * 8, grain / 3 + 1))
    )


@cache
def _sheet(coloured: bool) -> np.ndarray:
    values = np.random.default_rng(0).normal(128, _DEVIATION, (_SIDE, _SIDE, 3 if coloured else 1))
    return np.broadcast_to(values.clip(0, 255), (_SIDE, _SIDE, 3)).astype(np.uint8, order="C")
