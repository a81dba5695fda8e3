"""The words of one image as arrays, and the repairs that make any label safe to train on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import shapely

from textdet2.document import Word
from textdet2.geometry.points import word_size
from textdet2.geometry.polygons import to_shapes
from textdet2.geometry.sides import split_sides

MIN_AREA = 9.0  # Square pixels. Nothing smaller can hold a letter.


@dataclass(frozen=True)
class Annotations:
    """N words to learn from, and the regions to leave out of every loss."""

    polygons: list[np.ndarray]  # N outlines of (P, 2)
    points: np.ndarray  # (N, 2K, 2) boundary points
    ordered: np.ndarray  # (N,) whether the points are known to follow the reading direction
    texts: list[str | None]
    ignored: list[np.ndarray]

    def __len__(self) -> int:
        return len(self.polygons)

    @cached_property
    def heights(self) -> np.ndarray:
        return word_size(self.points)[1]

    def transform(self, matrix: np.ndarray) -> "Annotations":
        """Apply a (2, 3) affine map. Mirrored words have no text and no reading direction."""
        linear, shift = matrix[:, :2].T, matrix[:, 2]
        polygons = [polygon @ linear + shift for polygon in self.polygons]
        ignored = [polygon @ linear + shift for polygon in self.ignored]
        points = self.points @ linear + shift
        if np.linalg.det(linear) > 0:
            return replace(self, polygons=polygons, points=points, ignored=ignored)
        top, bottom = np.split(points, 2, axis=1)
        points = np.concatenate([top[:, ::-1], bottom[:, ::-1]], axis=1)
        polygons = [polygon[::-1].copy() for polygon in polygons]
        return Annotations(
            polygons, points, np.zeros_like(self.ordered), [None] * len(self), ignored
        )

    def ignoring(self, unwanted: Sequence[bool] | np.ndarray) -> "Annotations":
        """These words become don't-care."""
        kept = np.flatnonzero(~np.asarray(unwanted, bool))
        return Annotations(
            polygons=[self.polygons[i] for i in kept],
            points=self.points[kept],
            ordered=self.ordered[kept],
            texts=[self.texts[i] for i in kept],
            ignored=[*compress(self.polygons, unwanted), *self.ignored],
        )

    def crop(self, size: tuple[int, int], min_visible: float, min_height: float) -> "Annotations":
        """Keep what an image of `size` (height, width) shows.

        Outlines are not clipped, since clipping loses the vertex order. A cut word loses its
        text, and one that is mostly cut or too low becomes don't-care.
        """
        visible = visible_share(self.polygons, size)
        texts = [
            text if share > 0.97 else None for text, share in zip(self.texts, visible, strict=True)
        ]
        unusable = (visible < max(min_visible, 1e-9)) | (self.heights < min_height)
        shown = replace(self, texts=texts).ignoring(unusable)
        return replace(
            shown, ignored=[*compress(shown.ignored, visible_share(shown.ignored, size))]
        )


def visible_share(polygons: Sequence[np.ndarray], size: tuple[int, int]) -> np.ndarray:
    """The share of each polygon's area that lies in an image of `size` (height, width)."""
    shapes = to_shapes(polygons)
    inside = shapely.area(shapely.clip_by_rect(shapes, 0, 0, size[1], size[0]))
    return inside / np.maximum(shapely.area(shapes), 1e-9)


def prepare_annotations(words: Sequence[Word], size: tuple[int, int], k: int) -> Annotations:
    """Repair the words of an image of `size` (height, width) and find their two sides."""
    words = repair_words(words, size, Counter())
    kept = [word for word in words if not word.ignore]
    sides = [split_sides(word.polygon, k, len(word.text or "")) for word in kept]
    return Annotations(
        polygons=[word.polygon for word in kept],
        points=np.array([points for points, _ in sides]).reshape(-1, 2 * k, 2),
        ordered=np.array([ordered for _, ordered in sides], dtype=bool),
        texts=[word.text or None for word in kept],
        ignored=[word.polygon for word in words if word.ignore],
    )


def repair_words(words: Sequence[Word], size: tuple[int, int], faults: Counter[str]) -> list[Word]:
    """Make every outline simple and of some area, counting changes in `faults`."""
    repaired = (_repair(word, size, faults) for word in words)
    return [word for word in repaired if word is not None]


def _repair(word: Word, size: tuple[int, int], faults: Counter[str]) -> Word | None:
    polygon = np.asarray(word.polygon, dtype=np.float64)
    if len(polygon) < 3 or not np.isfinite(polygon).all():
        faults["skipped: no area"] += 1
        return None
    if (polygon.max(axis=0) <= 0).any() or (polygon.min(axis=0) >= size[::-1]).any():
        faults["skipped: off the image"] += 1
        return None
    shape = shapely.polygons(polygon)
    if not shape.is_valid:
        shape = shape.convex_hull
        if shape.area == 0:
            faults["skipped: no area"] += 1
            return None
        faults["repaired: outline crosses itself"] += 1
        polygon = _untangle(polygon, shape)
    tiny = shape.area < MIN_AREA and not word.ignore
    faults["ignored: too small"] += tiny
    return replace(word, polygon=polygon, ignore=word.ignore or tiny)


def _untangle(polygon: np.ndarray, hull: shapely.Polygon) -> np.ndarray:
    """Drop a small loop from an outline; where that loses much, as in a bow-tie, use its hull."""
    pieces = shapely.get_parts(shapely.make_valid(shapely.polygons(polygon), method="structure"))
    areas = shapely.area(pieces)
    shape = pieces[areas.argmax()] if areas.max() > 0.9 * areas.sum() else hull
    ring = shapely.get_coordinates(shapely.orient_polygons(shape).exterior)[:-1]
    return np.roll(ring, -np.linalg.norm(ring - polygon[0], axis=1).argmin(), axis=0)
