"""Straight crops of curved words: the one rule that training and every runtime share."""

import cv2
import numpy as np

from textdet2.geometry.points import frame_points, word_size

CROP_HEIGHT = 32
BOX_CROP_SIZE = (64, 128)
BOX_CONTEXT = np.array([[1.0], [1.25], [1.5]], np.float32)  # scales a frame's centre, u and v

_WIDTHS = np.outer(2 ** np.arange(4, 10), [4, 5, 6, 7]).ravel()  # from 64 to 3584
_ALIASING_STEP = 1.3  # source pixels per crop pixel above which bilinear sampling aliases
_PLAIN_RANGE = 4  # of pixel values
_MAX_WINDOW = 32_000  # cv2.remap refuses longer sides


def crop_word(image: np.ndarray, points: np.ndarray, height: int, width: int) -> np.ndarray:
    """Warps the text inside (2K, 2) evenly spaced boundary points to a (height, width, C) crop.

    Only the window around the word is touched, and it is area-averaged down to about the crop's
    resolution first. Beyond the image its edge repeats, unless the ground is plain: then that
    goes on, so that letters which touch the edge grow no tails.
    """
    return _warp(image, points, height, width, repeat_edge=False)


def ideal_width(points: np.ndarray, columns_per_height: float) -> float:
    """The width at which to read some text, in a crop that is `CROP_HEIGHT` high."""
    length, height = word_size(points)
    return float(columns_per_height * length / max(float(height), 1e-3) + 16)


def round_width(width: float) -> int:
    """The nearest of a few widths. Crops then batch unpadded, and read the same in any company."""
    return int(_WIDTHS[np.abs(np.log(_WIDTHS / width)).argmin()])


def crop_box(image: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """The crop in which the rectifier looks for a word: its frame, with some context.

    Here the edge always repeats, since the rectifier would take a visible one for the word's.
    """
    return _warp(image, frame_points(frame * BOX_CONTEXT, k=2), *BOX_CROP_SIZE, repeat_edge=True)


def border_colour(image: np.ndarray) -> tuple[list[float], bool]:
    """The median colour along an image's edges, and whether most of them have just that colour."""
    border = np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])
    samples = border[:: len(border) // 256 + 1].astype(np.float32)
    colour = np.sort(samples, axis=0)[len(samples) // 2]
    return colour.tolist(), bool((np.abs(samples - colour) <= _PLAIN_RANGE).mean() > 0.55)


def _warp(
    image: np.ndarray, points: np.ndarray, height: int, width: int, repeat_edge: bool
) -> np.ndarray:
    points = np.asarray(points, np.float32)
    length, thickness = word_size(points)
    step = float(min(length / width, thickness / height))
    margin = 2 * step + 2  # The filters read a little past the points.
    rows = _span(points[:, 1].tolist(), margin, image.shape[0])
    columns = _span(points[:, 0].tolist(), margin, image.shape[1])
    window, scale = _reduce(image[rows, columns], step)
    sources = ((points - (columns.start, rows.start)) * scale - 0.5).astype(np.float32)
    x, y = _grid(sources, height, width)
    at_edge = 0 in (
        rows.start,
        columns.start,
        image.shape[0] - rows.stop,
        image.shape[1] - columns.stop,
    )
    if at_edge and not repeat_edge:
        ground, is_plain = border_colour(window)
        if is_plain:
            return cv2.remap(window, x, y, cv2.INTER_LINEAR, borderValue=ground)
    return cv2.remap(window, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _grid(points: np.ndarray, height: int, width: int) -> np.ndarray:
    """The (2, height, width) x and y that each crop pixel comes from."""
    k = len(points) // 2
    columns = (np.arange(width) + 0.5) * ((k - 1) / width)
    sides = points.reshape(2, k, 2).transpose(0, 2, 1).reshape(4, k)
    top, bottom = np.array(
        [np.interp(columns, np.arange(k), values) for values in sides], np.float32
    ).reshape(2, 2, 1, width)
    return top + (bottom - top) * ((np.arange(height, dtype=np.float32)[:, None] + 0.5) / height)


def _span(values: list[float], margin: float, size: int) -> slice:
    """The pixels around some coordinates: inside the image, and at least one."""
    start = min(max(int(min(values) - margin), 0), size - 1)
    return slice(start, max(int(max(values) + margin), start + 1))


def _reduce(window: np.ndarray, step: float) -> tuple[np.ndarray, tuple[float, float]]:
    """The window at about the crop's resolution, and its scale in x and y."""
    step = max(step if step > _ALIASING_STEP else 1.0, max(window.shape) / _MAX_WINDOW)
    height, width = (max(round(side / step), 1) for side in window.shape[:2])
    return resize(window, height, width), (width / window.shape[1], height / window.shape[0])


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
