"""Batches of crops for the recognizer and the rectifier, cut by the rules that inference uses.

Those rules are given inexact points and boxes, as a detector would give them.
"""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode

from textdet2.config import build_settings
from textdet2.data.cutout_samplers import draw_accepted
from textdet2.data.cutouts import Cutout
from textdet2.data.instances import to_tensor
from textdet2.data.photometric import Photometric
from textdet2.data.scenes import Sampler, Trust
from textdet2.geometry.bands import curved_band, extend_band, straight_band
from textdet2.geometry.boxes import min_area_box
from textdet2.geometry.crops import CROP_HEIGHT, box_crop, crop_word, ideal_width, round_width
from textdet2.geometry.points import NUM_TURNS, encode_points, pad_points, word_size
from textdet2.stages.settings import Settings
from textdet2.text.charset import UNKNOWN, Charset
from textdet2.text.leniency import class_maps

_MAX_ASPECT = 15.0  # of an excerpt of several words: longer ones would teach nothing more
# This share of plain text is shown upside down as unreadable, so that a reading tells its turn.
_UPSIDE_DOWN = 0.04
_SHOWS_ITS_TURN = re.compile(r"(?=(.*[aefghjkrtvyA-GJ-LP-RT-VY]){3})[A-Za-z ]+")
_TURNED = str.maketrans(
    dict.fromkeys(string.ascii_letters, UNKNOWN)
    | dict(zip("HINOSXZlosxzMWbqdpnu", "HINOSXZlosxzWMqbpdun", strict=True))
)


@dataclass(frozen=True)
class CropBatches:
    """What both kinds of batch share. The jitters are in word heights."""

    photometric: Photometric
    jitter: float
    invert_prob: float
    end_jitter: float

    def accept(self, cutout: Cutout, rng: np.random.Generator, /) -> Cutout | None:
        """The part of a cutout to learn from, if any."""
        raise NotImplementedError

    def stack(self, cutouts: Sequence[Cutout], rng: np.random.Generator, /) -> dict[str, Any]:
        """One dict of tensors, from accepted cutouts."""
        raise NotImplementedError

    def draw(self, sampler: Sampler, size: int, rng: np.random.Generator) -> list[dict[str, Any]]:
        return [self.stack(draw_accepted(sampler, size, rng, lambda c: self.accept(c, rng)), rng)]

    def _finish(self, crops: Sequence[np.ndarray], rng: np.random.Generator) -> torch.Tensor:
        batch = np.stack([self.photometric.apply(crop, rng) for crop in crops])
        batch[rng.random(len(batch)) < self.invert_prob] ^= 255
        return to_tensor(batch)


@dataclass(frozen=True)
class RecognizerBatches(CropBatches):
    """One dict of line crops, as a list of tensors by width, and their labels.

    The groups have fixed sizes, so the network sees few distinct shapes and no padding.
    """

    charset: Charset
    groups: Sequence[float]
    stretch: tuple[float, float]
    settings: Settings

    @classmethod
    def from_config(cls, cfg: CfgNode, charset: Charset) -> "RecognizerBatches":
        word = cfg.INPUT.WORD
        common = Photometric.from_config(cfg), word.JITTER, word.INVERT_PROB, word.END_JITTER[0]
        settings = build_settings(cfg).for_charset(charset)
        return cls(*common, charset, word.GROUPS, word.STRETCH, settings)

    def stack(self, lines: Sequence[Cutout], rng: np.random.Generator) -> dict[str, Any]:
        bands = [self._band(line, rng) for line in lines]
        texts = [" ".join(filter(None, line.texts)) for line in lines]
        for i in np.flatnonzero(rng.random(len(lines)) < _UPSIDE_DOWN):
            if UNKNOWN in self.charset.characters and _SHOWS_ITS_TURN.fullmatch(texts[i]):
                bands[i], texts[i] = bands[i][::-1], texts[i][::-1].translate(_TURNED)
        wanted = np.array([ideal_width(band, self.settings.columns_per_height) for band in bands])
        wanted *= self.stretch[0] * (self.stretch[1] / self.stretch[0]) ** rng.random(len(lines))
        order = np.argsort(wanted)
        ends = (np.cumsum(self.groups) / sum(self.groups) * len(lines)).round().astype(int)
        crops = []
        for group in filter(len, np.split(order, ends[:-1])):
            width = round_width(np.sqrt(wanted[group[len(group) // 4]] * wanted[group[-1]]))
            cut = [crop_word(lines[i].image, bands[i], CROP_HEIGHT, width) for i in group]
            crops.append(self._finish(cut, rng))
        labels = self._labels([texts[i] for i in order], [lines[i].trust for i in order])
        rehearsed = torch.tensor([lines[i].rehearsed for i in order])
        return {"word_crops": crops, "word_rehearsed": rehearsed, **labels}

    def accept(self, line: Cutout, rng: np.random.Generator) -> Cutout | None:
        """Some words in a row, not too long together, as the charset writes them."""
        lengths, heights = word_size(line.points)
        along = np.cumsum(lengths / heights.max() + 0.4)
        if rng.random() > (1.6 * _MAX_ASPECT / np.diff(along, prepend=0).max()) ** 3:
            return None  # A very long label would widen its whole group, so it comes up seldom.
        limit = _MAX_ASPECT * rng.uniform(0.5, 1)
        start = rng.integers(
            np.searchsorted(along, along[-1] - limit + 2).clip(0, len(along) - 1) + 1
        )
        stop = np.searchsorted(along, limit + (along[start - 1] if start else 0))
        line = line.part(start, max(int(stop), start + 1))
        texts = [None if text is None else self.charset.transcribe(text) for text in line.texts]
        return None if None in texts else replace(line, texts=texts)

    def _band(self, line: Cutout, rng: np.random.Generator) -> np.ndarray:
        """The line's band, as inexact as a detector's, and running on past its ends."""
        if (straight := straight_band(line.points)) is not None:
            band = jitter_points(straight[None], self.jitter, rng, margin=0)[0]
        else:
            band = curved_band(jitter_points(line.points, self.jitter, rng, margin=0))
        ends = self.settings.end_margin * rng.uniform(0, 1.4, 2)
        # A recognizer of single words learns to pass over their neighbours.
        if self.settings.link_gap:
            ends = np.minimum(ends, line.room[[0, -1], [0, 1]])
        band = extend_band(band, *rng.laplace(ends, self.end_jitter))
        return pad_points(band, rng.uniform(0.02, 0.12))

    def _labels(self, texts: Sequence[str], trusts: Sequence[Trust]) -> dict[str, torch.Tensor]:
        trust = np.array([(t.case_sensitive, t.punctuated) for t in trusts], np.int64)
        labels = [np.array(self.charset.encode(text) or [], np.int64) for text in texts]
        owners = np.repeat(np.arange(len(texts)), [len(label) for label in labels])
        classes = class_maps(self.charset)[(*trust[owners].T, np.concatenate(labels))]
        lengths = np.bincount(owners[classes > 0], minlength=len(texts))
        return {
            "word_classes": torch.from_numpy(classes[classes > 0]),
            "word_lengths": torch.from_numpy(lengths),
            "word_trust": torch.from_numpy(trust),
        }


@dataclass(frozen=True)
class RectifierBatches(CropBatches):
    """One dict of box crops and the points in them. Half of the words are upside down."""

    @classmethod
    def from_config(cls, cfg: CfgNode) -> "RectifierBatches":
        word = cfg.INPUT.WORD
        return cls(Photometric.from_config(cfg), word.JITTER, word.INVERT_PROB, word.END_JITTER[1])

    def accept(self, line: Cutout, rng: np.random.Generator) -> Cutout | None:
        word = line.part(i := int(rng.integers(len(line.texts))), i + 1)
        return word if line.trust.outlined and word.texts != [""] else None

    def stack(self, words: Sequence[Cutout], rng: np.random.Generator) -> dict[str, Any]:
        points = np.concatenate([word.points for word in words])
        # The noise has long tails, as a detector at times takes a whole letter more or less.
        ends = rng.laplace(0, self.end_jitter, (len(words), 2))
        moved = np.stack(
            [extend_band(word, *pair) for word, pair in zip(points, ends, strict=True)]
        )
        outlines = jitter_points(moved, self.jitter, rng, margin=0)
        frames = np.stack([min_area_box(outline) for outline in outlines])
        frames[rng.random(len(words)) < 0.5, 1:] *= -1
        crops = [box_crop(w.image, frame).pixels() for w, frame in zip(words, frames, strict=True)]
        offsets = np.stack([encode_points(points, frames, turn) for turn in range(NUM_TURNS)], 1)
        turns = np.square(offsets).sum(axis=(2, 3)).argmin(axis=1)
        sides = np.linalg.norm(frames[:, 1:], axis=2) / word_size(points)[1][:, None]
        return {
            "box_crops": self._finish(crops, rng),
            "box_offsets": torch.from_numpy(offsets[np.arange(len(words)), turns]),
            "box_turns": torch.from_numpy(turns),
            "box_ordered": torch.tensor([word.ordered for word in words]),
            "box_sides": torch.from_numpy(sides),
        }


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
