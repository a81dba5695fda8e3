"""From grouped cells to one polygon a word."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from textdet2.geometry.boxes import box_corners, min_area_box
from textdet2.stages.settings import Settings

_RASTER_HEIGHT = 18  # the height in pixels at which `_closing` draws every word
_CLOSING_RADIUS = 6
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * _CLOSING_RADIUS + 1,) * 2)


class Outline(NamedTuple):
    """A word that was found. A detector that reads as it goes adds the `lattice` of its text."""

    polygon: np.ndarray  # (P, 2), clockwise
    score: float
    lattice: np.ndarray | None = None


class Cloud(NamedTuple):
    """One word's cells, in map units."""

    kernel: np.ndarray  # (M, 2) centres of its kernel cells
    moved: np.ndarray  # (B, 2) points that the offsets put on its outline


def trace_words(
    labels: np.ndarray, values: np.ndarray, settings: Settings, min_score: float
) -> list[Outline]:
    """The words of one image's `Groups`, in the pixels of the detector's input.

    A word's score is the mean probability of its kernel.
    """
    outline = _OUTLINES[settings.outline]
    words = []
    for score, cloud in _clouds(labels, values, settings, min_score):
        polygon = outline(cloud)
        if len(polygon) < 3 or cv2.contourArea(polygon) == 0:
            polygon = _rectangle(cloud)
        if cv2.contourArea(polygon, oriented=True) < 0:
            polygon = polygon[::-1]
        start = int(polygon.sum(1).argmin())
        ring = np.concatenate([polygon[start:], polygon[:start]])
        words.append(Outline(ring * settings.stride, score))
    return words


def _clouds(
    labels: np.ndarray, values: np.ndarray, settings: Settings, min_score: float
) -> Iterator[tuple[float, Cloud]]:
    width = labels.shape[1]
    cells = np.flatnonzero(labels != 0)
    members = labels.ravel()[cells]
    # Sorted by word and, within a word, with the kernel before the border.
    keys = 2 * np.abs(members, dtype=np.int64) + (members < 0)
    order = np.argsort(keys, kind="stable")
    cells, keys = cells[order], keys[order]
    values = values.reshape(-1, values.shape[-1])[cells]
    centres = np.stack(np.divmod(cells, width)[::-1], axis=1).astype(np.float32) + 0.5
    probabilities = 0.5 + 0.5 * np.tanh(values[:, 2] / 2)
    words = np.unique(keys[np.diff(keys, prepend=0) > 0] // 2)
    for start, middle, end in np.searchsorted(keys, 2 * words[:, None] + np.arange(3)).tolist():
        if middle - start < settings.min_cells:
            continue
        if (score := float(probabilities[start:middle].mean())) < min_score:
            continue
        moving = slice(middle, end) if settings.expression == "bireg" else slice(start, middle)
        yield score, Cloud(centres[start:middle], values[moving, :2])


def _word_height(kernel: np.ndarray) -> float:
    """A kernel's area over its perimeter is near 0.18 of its word's height, whatever the length."""
    (mask, _), area = _draw(kernel, scale=1.0, margin=1), len(kernel)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return area / (cv2.arcLength(contours[0], closed=True) + 4) / 0.18


def _draw(points: np.ndarray, scale: float, margin: int) -> tuple[np.ndarray, np.ndarray]:
    """A mask of scaled points, and the pixel at which it starts."""
    pixels = np.floor(points * scale).astype(np.int32)
    x, y, width, height = cv2.boundingRect(pixels)
    origin = np.array([x - margin, y - margin], np.int32)
    pixels -= origin
    mask = np.zeros((height + 2 * margin, width + 2 * margin), np.uint8)
    mask[pixels[:, 1], pixels[:, 0]] = 1
    return mask, origin


def _closing(cloud: Cloud) -> np.ndarray:
    """Draws the points and the kernel, closes the gaps between them, and traces the result."""
    points = np.concatenate(cloud)
    if cv2.contourArea(cv2.convexHull(cloud.kernel)) < 1.05 * len(cloud.kernel):
        # A convex kernel closes to its points' hull, which is far quicker to find.
        hull = cv2.convexHull(points)
        tolerance = 0.08 * cv2.contourArea(hull) / cv2.arcLength(hull, closed=True)
        return cv2.approxPolyDP(hull, tolerance, closed=True)[:, 0]
    scale = min(_RASTER_HEIGHT / _word_height(cloud.kernel), 4.0)
    mask, origin = _draw(points, scale, _CLOSING_RADIUS + 1)
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _DISC)
    contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    ring = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 0.8, closed=True)[:, 0]
    return ((ring + origin + 0.5) / scale).astype(np.float32)


def _alpha_shape(cloud: Cloud) -> np.ndarray:
    """The paper's outline: the Delaunay triangles that are small beside the word's height.

    The points form a hollow ring, which falls apart under any fixed radius.
    """
    height = _word_height(cloud.kernel)
    spacing = max(1.0, height / 8)
    _, bins = np.unique(np.floor(cloud.moved / spacing), axis=0, return_inverse=True)
    sums = np.stack([np.bincount(bins.ravel(), axis) for axis in cloud.moved.T], axis=1)
    points = sums / np.bincount(bins.ravel())[:, None]
    triangles = shapely.get_parts(shapely.delaunay_triangles(shapely.MultiPoint(points)))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)
    sides = np.linalg.norm(np.diff(corners, axis=1), axis=2)
    is_small = sides.prod(1) < 4 * shapely.area(triangles) * height  # the circumradius
    if not is_small.any():
        return np.zeros((0, 2), np.float32)
    largest = max(
        shapely.get_parts(shapely.coverage_union_all(triangles[is_small])), key=shapely.area
    )
    return shapely.get_coordinates(largest.exterior)[:-1].astype(np.float32)


def _rectangle(cloud: Cloud) -> np.ndarray:
    return box_corners(min_area_box(np.concatenate(cloud)))


_OUTLINES: dict[str, Callable[[Cloud], np.ndarray]] = {
    "closing": _closing,
    "alpha": _alpha_shape,
    "rectangle": _rectangle,
}
