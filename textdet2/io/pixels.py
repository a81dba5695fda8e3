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
    finite = (strip[np.isfinite(strip)] for strip in map(values.__getitem__, _strips(values)))
    ends = [float(end) for strip in finite if strip.size for end in (strip.min(), strip.max())]
    if not ends:
        raise InputError("the image holds no finite value")
    low, high = min(ends), max(ends)
    result = np.full(values.shape, 255 * (high > 0), np.uint8)
    for rows in _strips(values) if low < high else ():
        strip = np.nan_to_num(values[rows].astype(float), nan=high, posinf=high, neginf=low)
        result[rows] = np.rint((strip - low) * (255 / (high - low)))
    return result


def _flatten(colour: np.ndarray, alpha: np.ndarray) -> None:
    """Lays a transparent image, in place, on white, or on black if its outlines are light."""
    visible = (alpha > alpha.max() // 2).view(np.uint8)
    # The rim, since there thin letters outweigh a solid emblem.
    rim = visible - cv2.erode(visible, None)
    is_light = (
        np.dot(cv2.mean(colour, rim if rim.any() else visible)[:3], (0.299, 0.587, 0.114)) > 150
    )
    flip = np.uint8(0 if is_light else 255)  # on white, it is the ink that fades towards zero
    for rows in _strips(colour):
        weight = cv2.cvtColor(alpha[rows], cv2.COLOR_GRAY2RGB)
        colour[rows] = cv2.multiply(colour[rows] ^ flip, weight, scale=1 / 255) ^ flip
