"""Finds each word's boundary points, and the axis along which it reads, from its outline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from textdet2.geometry.boxes import min_area_box, whole_image
from textdet2.geometry.crops import box_crop
from textdet2.geometry.links import chain, find_links
from textdet2.geometry.points import (
    NUM_TURNS,
    decode_points,
    default_points,
    frame_points,
    height_share,
    unit,
)
from textdet2.runtimes.networks import Networks
from textdet2.stages.direction import RIGHT, TALLEST_LETTER
from textdet2.stages.ground import is_mostly_plain

_BATCH_SHARE = 0.1  # of the runtime's `batch_pixels`
_REFITS = 2
_LONG = 3.0  # the aspect from which a box may hold a line
_LETTER = 1.3  # a word higher than this share of its length may be one letter
_TALL = 1.7  # times the usual height of a page's words
_NEAR = 1.0  # in word heights
_AXIS_PRIOR = 2.0  # the logit that a word gains by lying along the page
_CLEAR_ASPECT = 8.0
_PLAIN_TILT = 1.15  # how much larger than its tightest box a plain word's box along the page may be
_PLAIN_FILL = 0.72  # and how much of that box its outline fills
_MANY_WORDS, _PRINT_SHARE = 20, 0.7  # So many plain words are print, whatever their ground.
_DOWNWARDS = np.exp(0.35j)  # Words across the page start out as reading downwards.


class Shape(NamedTuple):
    """How one word may lie.

    Attributes:
        points: (2K, 2) along its likelier axis, in the sense that is nearer to the page's.
        across: likewise along its other axis.
        reversed_logit, across_logit: the rectifier's odds for these, against `points`; 0 if it
            has no opinion.
        is_plain: the word is a rectangle along the page, as in print.
    """

    points: np.ndarray
    across: np.ndarray
    reversed_logit: float
    across_logit: float
    is_plain: bool


class _Box(NamedTuple):
    image: np.ndarray
    frame: np.ndarray
    along: np.ndarray  # the direction of its page


@dataclass(frozen=True)
class Rectifier:
    """Shapes words with the rectifier network, or as straight boxes if the model has none."""

    networks: Networks
    num_points: int

    def __call__(
        self,
        images: Sequence[np.ndarray],
        outlines: Sequence[Sequence[np.ndarray]],
        directions: Sequence[np.ndarray],
    ) -> list[list[Shape]]:
        """The shapes of each image's outlines. Plain words need no network."""
        pages = [*map(self._plain, images, outlines, directions)]
        boxes = [
            _Box(image, min_area_box(polygon), along)
            for image, polygons, along, shapes in zip(
                images, outlines, directions, pages, strict=True
            )
            for polygon, shape in zip(polygons, shapes, strict=True)
            if shape is None
        ]
        predicted = iter(self._predict(boxes))
        return [[shape or next(predicted) for shape in shapes] for shapes in pages]

    def fit_crops(self, crops: Sequence[np.ndarray]) -> list[Shape]:
        """Shapes the word or line that each image holds.

        The rectifier is exact only in a box that fits, as an upright crop of a slanted word does
        not. So it looks again in the box of what it found. A long line fits as it is, and could
        only lose an end that way; a lone letter could be turned into another.
        """
        boxes = [_Box(c, min_area_box(whole_image(*c.shape[1::-1])), RIGHT) for c in crops]
        shapes = self._predict(boxes)
        loose = [
            i
            for i, (crop, shape) in enumerate(zip(crops, shapes, strict=True))
            if max(crop.shape[:2]) < _LONG * min(crop.shape[:2])
            and height_share(shape.points) < _LETTER
        ]
        for _ in range(_REFITS):
            boxes = [_Box(crops[i], min_area_box(shapes[i].points), RIGHT) for i in loose]
            for i, shape in zip(loose, self._predict(boxes), strict=True):
                shapes[i] = shape
        return shapes

    def _plain(
        self, image: np.ndarray, polygons: Sequence[np.ndarray], along: np.ndarray
    ) -> list[Shape | None]:
        """The shapes of the words that are print. A sign that looks plain may still be sheared."""
        if not len(polygons):
            return []
        polygons = [np.ascontiguousarray(polygon, np.float32) for polygon in polygons]
        axes = np.array([along, (-along[1], along[0])], np.float32)
        local, starts = np.concatenate(polygons) @ axes.T, np.cumsum([0, *map(len, polygons[:-1])])
        low, high = np.minimum.reduceat(local, starts), np.maximum.reduceat(local, starts)
        sides = np.maximum(high - low, 1)
        frames = np.concatenate([((low + high) / 2 @ axes)[:, None], sides[..., None] * axes], 1)
        tightest = np.array([cv2.minAreaRect(polygon)[1] for polygon in polygons]).prod(1)
        is_plain = (sides.prod(1) < _PLAIN_TILT * tightest) & (
            _PLAIN_FILL * sides.prod(1) < np.array([*map(cv2.contourArea, polygons)])
        )
        is_dense = is_plain.sum() >= max(_MANY_WORDS, _PRINT_SHARE * len(polygons))
        is_plain &= is_dense or is_mostly_plain(image)
        is_tall = _runs_down(frames).astype(int)
        points, across = (frame_points(frames, self.num_points, t) for t in (is_tall, 1 - is_tall))
        across_logits = np.where(sides[:, 1] > sides[:, 0], 0.0, -np.inf)
        return [
            Shape(points[i], across[i], 0.0, across_logits[i], True) if plain else None
            for i, plain in enumerate(is_plain.tolist())
        ]

    def _predict(self, boxes: Sequence[_Box]) -> list[Shape]:
        if not boxes:
            return []
        frames = np.stack([box.frame for box in boxes])
        along = np.array([complex(*box.along) for box in boxes])
        offsets, logits = self._run(boxes)
        # The rectifier sees a long word squeezed, and is then surer of its turn than it should be.
        length, height = np.linalg.norm(frames[:, 1:], axis=2).T
        logits = logits * np.minimum(_CLEAR_ASPECT * height / length, 1)[:, None] ** 2
        points = decode_points(_keep_ends(offsets, length / height), frames[:, None], range(4))
        axes = unit(frames[:, 1:]) @ np.array([1, 1j]) / along[:, None]  # from the page's direction
        # By axis, then forwards and backwards along it.
        logits, points = (
            logits.reshape(-1, 2, 2).swapaxes(1, 2),
            points.reshape(-1, 2, 2, *points.shape[2:]).swapaxes(1, 2),
        )
        odds = logits.max(2) + _AXIS_PRIOR * np.abs(axes.real)
        shapes = []
        for i, (first, second) in enumerate(np.argsort(-odds, axis=1, kind="stable").tolist()):
            senses, seen = ((axes[i] / _DOWNWARDS).real < 0).astype(int), logits[i].argmax(1)
            likelier, other = (
                points[i, a, seen[a]][:: 1 if seen[a] == senses[a] else -1] for a in (first, second)
            )
            back = logits[i, first, 1 - senses[first]] - logits[i, first, senses[first]]
            shapes.append(Shape(likelier, other, back, odds[i, second] - odds[i, first], False))
        return shapes

    def _run(self, boxes: Sequence[_Box]) -> tuple[np.ndarray, ...]:
        if "rectifier" not in self.networks:  # then words are straight, along their box's long side
            offsets = np.zeros((len(boxes), NUM_TURNS, 2 * self.num_points, 2), np.float32)
            return offsets, np.tile([0.0, -20, 0, -20], (len(boxes), 1))
        crops = [box_crop(box.image, box.frame) for box in boxes]
        # Crops of one size come back in order.
        outputs = [out for _, out in self.networks.run_crops("rectifier", crops, _BATCH_SHARE)]
        return tuple(map(np.concatenate, zip(*outputs, strict=True)))


def _runs_down(frames: np.ndarray) -> np.ndarray:
    """Which of some boxes along a page are words that run across it, and not narrow letters."""
    widths, heights = np.linalg.norm(frames[:, 1:], axis=2).T
    is_wide = widths > heights
    if is_wide.any():
        is_sure = (heights > 2 * widths) & (heights > _TALL * np.median(heights[is_wide]))
        is_sure &= (heights > TALLEST_LETTER * widths) | (
            widths > 0.7 * np.median(heights[is_wide])
        )
    else:
        is_sure = heights > TALLEST_LETTER * widths
    if is_sure.any():  # The short words of their lines go with them.
        tall = np.flatnonzero(~is_wide)
        links = find_links(frame_points(frames[tall], 2, turn=1), _NEAR).pairs.tolist()
        for line in chain(len(tall), links):
            is_sure[tall[line]] = is_sure[tall[line]].any()
    return is_sure


def _keep_ends(offsets: np.ndarray, aspects: np.ndarray) -> np.ndarray:
    """Stretches shapes back to the ends of long boxes, whose last letters or words the rectifier
    would otherwise take for a neighbour's."""
    along = offsets[..., 0] + default_points(offsets.shape[2] // 2)[..., 0]
    low, high = along.min(2, keepdims=True), along.max(2, keepdims=True)
    reach = np.where(aspects < _LONG, -np.inf, 0.5)[:, None, None]
    share = (along - low) / np.maximum(high - low, 1e-6)
    kept = offsets.copy()
    kept[..., 0] += share * (reach - high).clip(0) - (1 - share) * (reach + low).clip(0)
    return kept
