"""Turns pixels of any depth, colour model and transparency into 8-bit RGB.

The work goes strip by strip, since a few whole copies of a large image would fill the memory.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

from textdet2.errors import InputError

_DEEP_MODES = ("I", "F", "I;16", "I;16L", "I;16B", "I;16N")
_STRIP_PIXELS = 250_000
_CONTRAST_SCALE = 12  # grey levels: this much more contrast makes up for e times as many pixels


def pil_to_rgb(image: Image.Image) -> np.ndarray:
    """The (H, W, 3) uint8 pixels of a Pillow image in any mode."""
    image.load()
    shallow_mode = "RGBA" if image.has_transparency_data else "RGB"
    mode = image.mode if image.mode in _DEEP_MODES else shallow_mode
    sample = np.asarray(Image.new(mode, (1, 1)))
    pixels = np.empty((image.height, image.width, *sample.shape[2:]), sample.dtype)
    for rows in _strips(pixels):
        strip = image.crop((0, rows.start, image.width, rows.stop))
        pixels[rows] = np.asarray(strip if strip.mode == mode else strip.convert(mode))
    return array_to_rgb(pixels)


def check_array(array: np.ndarray) -> None:
    """Refuses an array that is no image."""
    if array.dtype.kind not in "buif":
        raise InputError(f"an image array must hold real numbers, not {array.dtype}")
    if array.ndim not in (2, 3) or np.atleast_3d(array).shape[2] > 4 or array.size == 0:
        raise InputError(
            f"an image array must be (height, width) or (height, width, 1 to 4 channels), "
            f"not {array.shape}"
        )


def array_to_rgb(array: np.ndarray) -> np.ndarray:
    """The contiguous (H, W, 3) uint8 pixels of a grey, grey-alpha, RGB or RGBA array."""
    check_array(array)
    pixels = np.atleast_3d(array)
    has_alpha = pixels.shape[2] in (2, 4)
    colour = np.ascontiguousarray(_to_uint8(pixels[..., :-1] if has_alpha else pixels))
    if colour.shape[2] == 1:
        colour = cv2.cvtColor(colour, cv2.COLOR_GRAY2RGB)
    if has_alpha:
        alpha = np.ascontiguousarray(_to_uint8(pixels[..., -1]))
        if alpha.min() < alpha.max():  # an even alpha channel, even an empty one, shapes nothing
            _flatten(colour, alpha)  # `colour` is a copy: leaving alpha out broke the layout
    return colour


def _strips(pixels: np.ndarray) -> Iterator[slice]:
    height, step = len(pixels), _STRIP_PIXELS // max(pixels.shape[1], 1) + 1
    return (slice(top, min(top + step, height)) for top in range(0, height, step))


def _to_uint8(values: np.ndarray) -> np.ndarray:
    """Stretches deeper values over 0 to 255: scanners and sensors seldom fill their range."""
    if values.dtype == np.uint8:
        return values * np.uint8(255) if values.max() == 1 else values  # such as a mask
    low, high = _value_range(values)
    result = np.full(values.shape, 255 * (high > 0), np.uint8)
    for rows in _strips(values) if low < high else ():
        strip = np.nan_to_num(values[rows].astype(float), nan=high, posinf=high, neginf=low)
        result[rows] = np.rint((strip.clip(low, high) - low) * (255 / (high - low)))
    return result


def _value_range(values: np.ndarray) -> tuple[float, float]:
    """The least and greatest value, less a sensor's defects.

    A percentile would also cut off the few words of a large page. Instead, a value counts if it
    holds at three pixels along a diagonal, as ink does and a hot pixel, row or column does not, or
    if it is no further from the range of those than that range is wide.
    """
    strips, limits = list(_strips(values)), (-np.inf, np.inf)
    blocks = (values[rows.start : rows.stop + 4] for rows in strips)
    low, high = np.inf, -np.inf
    for a, b, c in ((block[:-4, :-4], block[2:-2, 2:-2], block[4:, 4:]) for block in blocks):
        low = min(low, _ends(np.maximum(np.maximum(a, b), c))[0])
        high = max(high, _ends(np.minimum(np.minimum(a, b), c))[1])
    if low < high:
        limits = 2 * low - high, 2 * high - low
    lows, highs = zip(*(_ends(values[rows], *limits) for rows in strips), strict=True)
    if min(lows) > max(highs):
        raise InputError("the image holds no finite value")
    return min(lows), max(highs)


def _ends(values: np.ndarray, low: float = -np.inf, high: float = np.inf) -> tuple[float, float]:
    """The least and greatest value strictly between two limits; infinite if there is none."""
    inside = values[(values > low) & (values < high)]
    return (float(inside.min()), float(inside.max())) if inside.size else (np.inf, -np.inf)


def _flatten(colour: np.ndarray, alpha: np.ndarray) -> None:
    """Lays a transparent image, in place, on the grey that its outlines differ from most."""
    ground = _contrasting_grey(colour, alpha)
    for rows in _strips(colour):
        weight = alpha[rows, :, None] / np.float32(255)
        colour[rows] = np.rint(colour[rows] * weight + ground * (1 - weight))


def _contrasting_grey(colour: np.ndarray, alpha: np.ndarray) -> int:
    """White for dark outlines, black for light ones, and a grey between if there are both."""
    visible = (alpha > alpha.max() // 2).view(np.uint8)
    rim = visible - cv2.erode(visible, None)  # Only here does the image meet the ground.
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    counts = cv2.calcHist([grey], [0], rim if rim.any() else visible, [256], [0, 256]).ravel()
    levels = np.arange(256)
    blending = np.exp(-abs(levels[:, None] - levels) / _CONTRAST_SCALE) @ counts
    return int(blending.argmin())
