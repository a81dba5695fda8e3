"""Straight crops of curved words: the one rule that training and every runtime share."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from textdet2.geometry.points import frame_points, word_size

CROP_HEIGHT = 32
BOX_CROP_SIZE = (64, 128)
BOX_CONTEXT = np.array([[1.0], [1.25], [1.5]], np.float32)  # scales a frame's centre, u and v
ALIASING_STEP = 1.3  # source pixels per crop pixel above which bilinear sampling aliases

_WIDTHS = np.outer(2 ** np.arange(4, 10), [4, 5, 6, 7]).ravel()  # from 64 to 3584
_PLAIN_RANGE = 4  # of pixel values
_MAX_WINDOW = 32_000  # cv2.remap refuses longer sides


class CropSource(NamedTuple):
    """What a crop is sampled from.

    Attributes:
        window: the part of the image around it.
        sides: (2, 2, width): the x and y, in the window, of each column's top and of its bottom.
        step: the window's pixels for each of the crop's.
        ground: the colour beyond the window; None if its edge repeats.
    """

    window: np.ndarray
    sides: np.ndarray
    step: float
    ground: list[float] | None


class Crop(NamedTuple):
    """The text inside (2K, 2) evenly spaced boundary points, to be warped straight.

    Beyond the image its edge repeats, unless the ground is plain: then that goes on, so that
    letters which touch the edge grow no tails. With `repeats_edge`, it always repeats.
    """

    image: np.ndarray
    points: np.ndarray
    height: int
    width: int
    repeats_edge: bool = False

    def pixels(self) -> np.ndarray:
        """(height, width, C)."""
        window, (top, bottom), _, ground = self.source(ALIASING_STEP)
        rows = (np.arange(self.height, dtype=np.float32)[:, None] + 0.5) / self.height
        x, y = top[:, None] + (bottom - top)[:, None] * rows
        if ground is None:
            return cv2.remap(window, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return cv2.remap(window, x, y, cv2.INTER_LINEAR, borderValue=ground)

    def source(self, max_step: float) -> CropSource:
        """A window whose step would pass `max_step` is averaged down to the crop's resolution."""
        points, (height, width) = np.asarray(self.points, np.float32), self.image.shape[:2]
        length, thickness = word_size(points)
        step = float(min(length / self.width, thickness / self.height))
        margin = 2 * step + 2  # The filters read a little past the points.
        rows = _span(points[:, 1].tolist(), margin, height)
        columns = _span(points[:, 0].tolist(), margin, width)
        window, scale = _reduce(self.image[rows, columns], step if step > max_step else 1.0)
        inside = ((points - (columns.start, rows.start)) * scale - 0.5).astype(np.float32)
        ground = None
        at_edge = 0 in (rows.start, columns.start, height - rows.stop, width - columns.stop)
        if at_edge and not self.repeats_edge:
            colour, is_plain = border_colour(window)
            ground = colour if is_plain else None
        return CropSource(window, _sides(inside, self.width), step * scale[1], ground)


def crop_word(image: np.ndarray, points: np.ndarray, height: int, width: int) -> np.ndarray:
    """The pixels of a `Crop`."""
    return Crop(image, points, height, width).pixels()


def ideal_width(points: np.ndarray, columns_per_height: float) -> float:
    """The width at which to read some text, in a crop that is `CROP_HEIGHT` high."""
    length, height = word_size(points)
    return float(columns_per_height * length / max(float(height), 1e-3) + 16)


def round_width(width: float) -> int:
    """The nearest of a few widths. Crops then batch unpadded, and read the same in any company."""
    return int(_WIDTHS[np.abs(np.log(_WIDTHS / width)).argmin()])


def box_crop(image: np.ndarray, frame: np.ndarray) -> Crop:
    """The crop in which the rectifier looks for a word: its frame, with some context.

    Here the edge always repeats, since the rectifier would take a visible one for the word's.
    """
    return Crop(image, frame_points(frame * BOX_CONTEXT, k=2), *BOX_CROP_SIZE, repeats_edge=True)


def border_colour(image: np.ndarray) -> tuple[list[float], bool]:
    """The median colour along an image's edges, and whether most of them have just that colour."""
    border = np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])
    samples = border[:: len(border) // 256 + 1].astype(np.float32)
    colour = np.sort(samples, axis=0)[len(samples) // 2]
    return colour.tolist(), bool((np.abs(samples - colour) <= _PLAIN_RANGE).mean() > 0.55)


def _sides(points: np.ndarray, width: int) -> np.ndarray:
    k = len(points) // 2
    columns = (np.arange(width) + 0.5) * ((k - 1) / width)
    sides = points.reshape(2, k, 2).transpose(0, 2, 1).reshape(4, k)
    dense = [np.interp(columns, np.arange(k), values) for values in sides]
    return np.array(dense, np.float32).reshape(2, 2, width)


def _span(values: list[float], margin: float, size: int) -> slice:
    """The pixels around some coordinates: inside the image, and at least one."""
    start = min(max(int(min(values) - margin), 0), size - 1)
    return slice(start, max(int(max(values) + margin), start + 1))


def _reduce(window: np.ndarray, step: float) -> tuple[np.ndarray, tuple[float, float]]:
    """The window shrunk by a factor, and its scale in x and y."""
    step = max(step, max(window.shape) / _MAX_WINDOW)
    height, width = (max(round(side / step), 1) for side in window.shape[:2])
    return resize(window, height, width), (width / window.shape[1], height / window.shape[0])


def resize(image: np.ndarray, height: int, width: int) -> np.ndarray:
    """Resizes without aliasing, at a fraction of the cost of one general area filter.

    OpenCV has a fast path for exact halving only, so this halves while it can and leaves the last
    factor, which is under two, to the bilinear filter.
    """
    for rows, columns in resize_steps(image.shape[:2], height, width):
        image = cv2.resize(image, (columns, rows), interpolation=cv2.INTER_LINEAR)
    return image


def resize_steps(shape: tuple[int, ...], height: int, width: int) -> Iterator[tuple[int, int]]:
    """The sizes that `resize` passes through. A bilinear step of two is the mean of 2x2 blocks."""
    rows, columns = shape
    while rows >= 2 * height and columns >= 2 * width:
        rows, columns = rows // 2, columns // 2
        yield rows, columns
    if (rows, columns) != (height, width):
        yield height, width
