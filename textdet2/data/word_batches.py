"""Batches of crops for the reader and the rectifier, cut by the rules that inference uses.

Those rules are given inexact points and boxes, as a detector would give them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from textdet2.data.cutouts import Cutout, draw_words
from textdet2.data.mapper import to_tensor
from textdet2.data.photometric import Photometric
from textdet2.data.sources import Source
from textdet2.geometry.boxes import min_area_box
from textdet2.geometry.crops import crop_box, crop_word
from textdet2.geometry.points import NUM_TURNS, encode_points, pad_points, word_size
from textdet2.geometry.tps import extend_word
from textdet2.modeling.recognition.loss import class_maps
from textdet2.pipeline.reading import CROP_HEIGHT, crop_width
from textdet2.text.charset import Charset


@dataclass(frozen=True)
class CropBatches:
    """What both kinds of batch share. The jitters are in word heights."""

    words: Source
    size: int
    photometric: Photometric
    jitter: float
    invert_prob: float
    end_jitter: float

    def _move_ends(self, points: np.ndarray, margin: float, rng: np.random.Generator) -> np.ndarray:
        """The noise has long tails, as a detector at times takes a whole letter more or less."""
        return extend_word(points, *rng.laplace(margin, self.end_jitter, (2, len(points))))

    def _finish(self, crops: Sequence[np.ndarray], rng: np.random.Generator) -> torch.Tensor:
        batch = np.stack([self.photometric(crop, rng) for crop in crops])
        batch[rng.random(len(batch)) < self.invert_prob] ^= 255
        return to_tensor(batch)


@dataclass(frozen=True)
class ReaderBatches(CropBatches):
    """One dict of word crops, as a list of tensors by width, and their labels.

    The groups have fixed sizes, so the reader sees few distinct shapes and no padding.
    """

    charset: Charset
    groups: Sequence[float]
    stretch: tuple[float, float]
    end_margin: float

    def __call__(self, rng: np.random.Generator) -> list[dict[str, Any]]:
        words = draw_words(self.words, self.size, rng, self._is_readable)
        points = self._move_ends(np.stack([word.points for word in words]), self.end_margin, rng)
        points = jitter_points(points, self.jitter, rng)
        length, height = word_size(points)
        order = np.argsort(length / height * rng.uniform(0.8, 1.25, len(words)))
        words, points = [words[i] for i in order], points[order]
        ends = (np.cumsum(self.groups) / sum(self.groups) * len(words)).round().astype(int)
        crops = [self._cut(words[a:b], points[a:b], rng) for a, b in pairwise([0, *ends]) if b > a]
        return [{"word_crops": crops, **self._labels(words)}]

    def _cut(
        self, words: Sequence[Cutout], points: np.ndarray, rng: np.random.Generator
    ) -> torch.Tensor:
        width = int(crop_width(points[2 * len(points) // 3], rng.uniform(*self.stretch)))
        pairs = zip(words, points, strict=True)
        return self._finish([crop_word(w.image, p, CROP_HEIGHT, width) for w, p in pairs], rng)

    def _is_readable(self, word: Cutout) -> bool:
        return bool(word.text and self.charset.encode(word.text))

    def _labels(self, words: Sequence[Cutout]) -> dict[str, torch.Tensor]:
        trust = np.array([(w.trust.case_sensitive, w.trust.punctuated) for w in words], np.int64)
        labels = [self.charset.encode(word.text or "") or [] for word in words]
        owners = np.repeat(np.arange(len(words)), [len(label) for label in labels])
        classes = class_maps(self.charset)[(*trust[owners].T, np.concatenate(labels))]
        lengths = np.bincount(owners[classes > 0], minlength=len(words))
        return {
            "word_classes": torch.from_numpy(classes[classes > 0]),
            "word_lengths": torch.from_numpy(lengths),
            "word_trust": torch.from_numpy(trust),
        }


@dataclass(frozen=True)
class RectifierBatches(CropBatches):
    """One dict of box crops and the points in them. Half of the words are upside down."""

    def __call__(self, rng: np.random.Generator) -> list[dict[str, Any]]:
        words = draw_words(self.words, self.size, rng, lambda word: word.trust.outlined)
        points = np.stack([word.points for word in words])
        outlines = jitter_points(self._move_ends(points, 0, rng), self.jitter, rng, margin=0)
        frames = np.stack([min_area_box(outline) for outline in outlines])
        frames[rng.random(len(words)) < 0.5, 1:] *= -1
        crops = [crop_box(word.image, frame) for word, frame in zip(words, frames, strict=True)]
        offsets = np.stack([encode_points(points, frames, turn) for turn in range(NUM_TURNS)], 1)
        turns = np.square(offsets).sum(axis=(2, 3)).argmin(axis=1)
        sides = np.linalg.norm(frames[:, 1:], axis=2) / word_size(points)[1][:, None]
        return [
            {
                "box_crops": self._finish(crops, rng),
                "box_offsets": torch.from_numpy(offsets[np.arange(len(words)), turns]),
                "box_turns": torch.from_numpy(turns),
                "box_ordered": torch.tensor([word.ordered for word in words]),
                "box_sides": torch.from_numpy(sides),
            }
        ]


def jitter_points(
    points: np.ndarray, jitter: float, rng: np.random.Generator, margin: float = 0.05
) -> np.ndarray:
    """Pad (N, 2K, 2) points by `margin`, then move each word's corners and, less, each point.

    Both are in word heights. The strength varies by word, so that some crops are nearly exact.
    """
    count, k = len(points), points.shape[1] // 2
    along = np.linspace(0, 1, k)[:, None]
    corners = rng.standard_normal((count, 2, 2, 1, 2))
    noise = ((1 - along) * corners[:, :, 0] + along * corners[:, :, 1]).reshape(points.shape)
    noise += 0.3 * rng.standard_normal(points.shape)
    strength = jitter * word_size(points)[1] * rng.uniform(0.2, 1.4, count)
    return (pad_points(points, margin) + strength[:, None, None] * noise).astype(np.float32)
