"""One look by the detector: a window of the image, at one scale, in tiles if it is large."""

from itertools import product

import cv2
import numpy as np

from textdet2.document import Word
from textdet2.geometry.crops import border_colour, resize
from textdet2.ops.grouping import NUM_MAPS, Groups, group_borders
from textdet2.pipeline.networks import Networks
from textdet2.pipeline.outlines import trace_words
from textdet2.pipeline.settings import Settings

MAX_SCAN_PIXELS = 48_000_000  # bounds the memory of the maps

_DIVISOR = 32  # the backbone's stride
_MIN_SIDE = 128  # the detector misses words that it sees without any surroundings
_WHOLE_PIXELS = 1024 * 1024  # inputs up to this area run in one piece
_TILE = 896
_CONTEXT = 32  # the rim of each tile whose maps are left to its neighbours
_FLAT_RANGE = 12  # pixel values that span less than this hold no text

Window = tuple[int, int, int, int]  # left, top, right, bottom


def scan(
    networks: Networks,
    settings: Settings,
    image: np.ndarray,
    window: Window,
    scale: float,
    min_score: float,
) -> list[Word]:
    """The words that the detector outlines in a window, in the image's pixels."""
    left, top, right, bottom = window
    size = np.array([right - left, bottom - top])
    scale = min(
        scale,
        float(np.sqrt(MAX_SCAN_PIXELS / size.prod())),
        MAX_SCAN_PIXELS / _MIN_SIDE / int(size.max()),
    )
    scaled = np.maximum(size * scale, 1).round().astype(int)
    scaled = np.array([_snap(side) for side in scaled])
    pixels, margin = _pad(resize(image[top:bottom, left:right], *scaled[::-1]))
    if pixels.shape[0] * pixels.shape[1] <= _WHOLE_PIXELS:
        groups = networks.group(pixels[None], settings.grouping_rule)
    else:
        groups = _group_tiles(networks, settings, pixels)
    words = trace_words(groups.labels[0], groups.values[0], settings, min_score)
    for word in words:
        word.polygon = ((word.polygon - margin) * (size / scaled) + (left, top)).astype(np.float32)
    return words


def _snap(side: int) -> int:
    """Stretches a long side by up to 4%, to one of a few lengths that need no padding.

    Runtimes prepare anew for each size that they meet.
    """
    step = 2 * _DIVISOR if side >= 768 else _DIVISOR if side >= 384 else 1
    return (side + step // 2) // step * step


def _pad(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centres pixels on a ground of their border's colour; also returns the left and top margin."""
    size = np.array(pixels.shape[1::-1])
    padded = -(-np.maximum(size, _MIN_SIDE) // _DIVISOR) * _DIVISOR
    if (padded == size).all():
        return np.require(pixels, requirements=["C", "W"]), np.zeros(2)
    (left, top), (right, bottom) = (padded - size) // 2, (padded - size + 1) // 2
    ground, _ = border_colour(pixels)
    canvas = cv2.copyMakeBorder(pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=ground)
    return canvas, np.array([left, top])


def _group_tiles(networks: Networks, settings: Settings, pixels: np.ndarray) -> Groups:
    """Stitches the tiles' maps and groups them as one, so that no word is cut at a seam."""
    stride = settings.stride
    maps = np.zeros((1, NUM_MAPS, pixels.shape[0] // stride, pixels.shape[1] // stride), np.float32)
    maps[:, 0] = -np.inf
    for rows, columns in product(*(_tile_spans(side) for side in pixels.shape[:2])):
        tile = pixels[rows[0] : rows[3], columns[0] : columns[3]].copy()
        if np.ptp(tile) < _FLAT_RANGE:
            continue
        (tile_maps,) = networks.run("detector", tile[None])
        (y, y0, y1, _), (x, x0, x1, _) = rows // stride, columns // stride
        maps[..., y0:y1, x0:x1] = tile_maps[..., y0 - y : y1 - y, x0 - x : x1 - x]
    return group_borders(maps, settings.grouping_rule)


def _tile_spans(side: int) -> np.ndarray:
    """For equal tiles along one axis: where each starts, where its own part starts and ends, and
    where it ends."""
    count = max(-(-(side - 2 * _CONTEXT) // (_TILE - 2 * _CONTEXT)), 1)
    step = -(-(side - 2 * _CONTEXT) // (count * _DIVISOR)) * _DIVISOR
    length = step + 2 * _CONTEXT
    starts = np.minimum(np.arange(count) * step, side - length)
    seams = np.array([0, *(starts[1:] + _CONTEXT), side])
    return np.stack([starts, seams[:-1], seams[1:], starts + length], axis=1)
