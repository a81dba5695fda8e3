"""Many single words on one image, for a recognizer that works on a backbone's features.

A photo spends most of the backbone's time on background. A sheet holds ten times the words in the
same pixels, and lets word-crop sets and rendered words train such a recognizer.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from detectron2.structures import Instances

from textdet2.data.augmentation import PADDING, warp
from textdet2.data.cutout_samplers import draw_accepted
from textdet2.data.cutouts import Cutout
from textdet2.data.instances import to_tensor
from textdet2.data.mapper import TextMapper
from textdet2.data.scenes import Sampler
from textdet2.geometry.points import word_size
from textdet2.structures import Texts

WIDTH = 768
_HEIGHT_STEP = 32  # Few distinct sizes, since convolutions are tuned anew for each.
_MAX_TILE = np.array([WIDTH / 2, 128])
_MARGIN = 0.2  # Surroundings on each side of a word, as a share of its height.
_INVERT_PROB = 0.3


@dataclass(frozen=True)
class WordSheets:
    """Makes a batch of one "reading_only" sample, whose instances have gt_points and gt_texts."""

    words: Sampler
    mapper: TextMapper
    count: int
    text_height: tuple[float, float]

    def __call__(self, rng: np.random.Generator) -> list[dict[str, Any]]:
        cutouts = draw_accepted(self.words, self.count, rng, lambda c: c if c.texts[0] else None)
        tiles, points = zip(*(self._tile(cutout, rng) for cutout in cutouts), strict=True)
        corners, height = pack([tile.shape[:2] for tile in tiles])
        sheet = np.tile(np.array(PADDING, np.uint8), (height, WIDTH, 1))
        for tile, (x, y) in zip(tiles, corners, strict=True):
            sheet[y : y + tile.shape[0], x : x + tile.shape[1]] = tile
        instances = Instances(
            (height, WIDTH),
            gt_points=torch.tensor(np.array(points) + corners[:, None], dtype=torch.float32),
            gt_texts=Texts([cutout.texts[0] for cutout in cutouts]),
        )
        return [{"image": to_tensor(sheet), "instances": instances, "reading_only": True}]

    def _tile(self, cutout: Cutout, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A distorted, recoloured picture of one word, and the word's points in it."""
        linear = self.mapper.views.distortion(rng)
        if np.linalg.det(linear) < 0:
            linear[:, 0] *= -1
        points = cutout.points[0] @ linear.T
        height = max(float(word_size(points)[1]), 1)
        low, high = points.min(axis=0) - _MARGIN * height, points.max(axis=0) + _MARGIN * height
        wanted = np.exp(rng.uniform(*np.log(self.text_height)))
        scale = min(wanted / height, *_MAX_TILE / (high - low))
        columns, rows = np.ceil(scale * (high - low)).astype(int)
        tile = warp(cutout.image, scale * np.column_stack([linear, -low]), (rows, columns))
        tile = self.mapper.photometric.apply(tile, rng)
        return ~tile if rng.random() < _INVERT_PROB else tile, scale * (points - low)


def pack(sizes: list[tuple[int, ...]]) -> tuple[np.ndarray, int]:
    """Shelve (height, width) tiles, tallest first. Returns their (x, y) and the sheet's height."""
    corners = np.zeros((len(sizes), 2), int)
    shelves: list[list[int]] = []  # The next free x and y on each.
    bottom = 0
    for i in sorted(range(len(sizes)), key=lambda i: -sizes[i][0]):
        height, width = sizes[i]
        shelf = next((free for free in shelves if free[0] + width <= WIDTH), None)
        if shelf is None:
            shelves.append(shelf := [0, bottom])
            bottom += height
        corners[i] = shelf
        shelf[0] += width
    return corners, bottom + -bottom % _HEIGHT_STEP
