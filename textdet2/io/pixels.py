"""Turns pixels of any depth, colour model and transparency into 8-bit RGB."""

import cv2
import numpy as np
from PIL import Image

from textdet2.errors import InputError

_DEEP_MODES = ("I", "F", "I;16", "I;16L", "I;16B", "I;16N")
_STRIP_ROWS = 256


def pil_to_rgb(image: Image.Image) -> np.ndarray:
    """The (H, W, 3) uint8 pixels of a Pillow image in any mode."""
    if image.mode in _DEEP_MODES:
        return array_to_rgb(np.asarray(image))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    pixels = np.empty((image.height, image.width, len(mode)), np.uint8)
    # Strip by strip, since converting at once would hold three more copies of a large image.
    for top in range(0, image.height, _STRIP_ROWS):
        strip = image.crop((0, top, image.width, min(top + _STRIP_ROWS, image.height)))
        pixels[top : top + _STRIP_ROWS] = strip if strip.mode == mode else strip.convert(mode)
    return array_to_rgb(pixels)


def array_to_rgb(array: np.ndarray) -> np.ndarray:
    """The contiguous (H, W, 3) uint8 pixels of a grey, grey-alpha, RGB or RGBA array."""
    if array.dtype.kind not in "buif":
        raise InputError(f"an image array must hold real numbers, not {array.dtype}")
    pixels = array[..., None] if array.ndim == 2 else array
    if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4 or pixels.size == 0:
        raise InputError(
            f"an image array must be (height, width) or (height, width, 1 to 4 channels), "
            f"not {array.shape}"
        )
    has_alpha = pixels.shape[2] in (2, 4)
    colour = np.ascontiguousarray(_to_uint8(pixels[..., :-1] if has_alpha else pixels))
    if colour.shape[2] == 1:
        colour = cv2.cvtColor(colour, cv2.COLOR_GRAY2RGB)
    return _flatten(colour, _to_uint8(pixels[..., -1])) if has_alpha else colour


def _to_uint8(values: np.ndarray) -> np.ndarray:
    """Stretches deeper values over 0 to 255: scanners and sensors seldom fill their range."""
    if values.dtype == np.uint8:
        return values
    values = values.astype(np.float32)
    finite = np.isfinite(values)
    if not finite.any():
        raise InputError("the image holds no finite value")
    low, high = values.min(initial=np.inf, where=finite), values.max(initial=-np.inf, where=finite)
    if low == high:
        return np.full(values.shape, 255 * (high > 0), np.uint8)
    np.nan_to_num(values, copy=False, nan=high, posinf=high, neginf=low)
    values -= low
    values *= 255 / (high - low)
    return np.rint(values, out=values).astype(np.uint8)


def _flatten(colour: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """Lays a transparent image on white, or on black if what shows of it is light."""
    alpha = np.ascontiguousarray(alpha)
    if alpha.min() == 255:
        return colour
    visible = cv2.compare(alpha, int(alpha.max()) // 2, cv2.CMP_GT)
    is_light = np.dot(cv2.mean(colour, visible)[:3], (0.299, 0.587, 0.114)) > 150
    weight = cv2.cvtColor(alpha, cv2.COLOR_GRAY2RGB)
    if is_light:
        return cv2.multiply(colour, weight, dst=weight, scale=1 / 255)
    ink = cv2.multiply(~colour, weight, dst=weight, scale=1 / 255)
    return np.invert(ink, out=ink)
