"""Draws cutouts at random from a mixture of datasets, and caches those of labelled images."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from detectron2.config import CfgNode

from textdet2.data.cutouts import MAX_ROOM, Cutout, cut_lines
from textdet2.data.decoding import skipping_unusable
from textdet2.data.scenes import (
    Datasets,
    LabelledScenes,
    Reused,
    Sampler,
    Scene,
    SyntheticScenes,
    default_weights,
)
from textdet2.errors import InputError
from textdet2.geometry.bands import slice_band
from textdet2.geometry.points import centre_line, points_to_polygon, word_size
from textdet2.synth.synthesizer import SNIPPETS

Cut = Callable[[Scene], list[Cutout]]

_MAX_MISSES = 20_000
_BESIDE_SCRAPS = 0.2  # A rendered word has unlabelled neighbours, about this many heights away.


class StreamedCutouts:
    """Every cutout of one random image after another."""

    def __init__(self, scenes: Sampler, cut: Cut = cut_lines) -> None:
        self._scenes, self._cut = scenes, cut
        self._waiting: list[Cutout] = []

    def draw(self, rng: np.random.Generator) -> Cutout | None:
        self._waiting = self._waiting or self._cut(self._scenes.draw(rng))
        return self._waiting.pop() if self._waiting else None


class SyntheticCutouts:
    """Rendered words and lines, whose pictures are small and whose labels need no repair."""

    def __init__(self, scenes: SyntheticScenes, has_lines: bool) -> None:
        self._scenes, self._has_lines = scenes, has_lines

    def draw(self, rng: np.random.Generator) -> Cutout:
        image, words = self._scenes.render(rng)
        points = points_to_polygon(np.stack([word.polygon for word in words]))
        room = np.full((len(words), 2), _BESIDE_SCRAPS if self._scenes.kind == "word" else MAX_ROOM)
        spines = centre_line(points)
        gaps = np.linalg.norm(spines[1:, 0] - spines[:-1, -1], axis=1)
        room[:-1, 1] = room[1:, 0] = gaps / word_size(points)[1].max()
        k = self._scenes.k
        if points.shape[1] != 2 * k:
            points = np.stack(
                [slice_band(word, 0, float(word_size(word)[0]), k) for word in points]
            )
        line = Cutout(image, points, [word.text for word in words], room)
        return line if self._has_lines else line.part(i := int(rng.integers(len(words))), i + 1)


@dataclass
class Budget:
    """The bytes that several caches may still take."""

    free: float


class CachedCutouts:
    """Those of a dataset. Each image is decoded once; what the budget cannot hold streams."""

    def __init__(self, scenes: LabelledScenes, budget: Budget, cut: Cut = cut_lines) -> None:
        self._scenes, self._budget, self._cut = scenes, budget, cut
        self._bounds = scenes.word_counts.cumsum()
        self._cache: dict[int, list[Cutout]] = {}
        self._stream = StreamedCutouts(scenes, cut)

    def __len__(self) -> int:
        return int(self._bounds[-1])

    def draw(self, rng: np.random.Generator) -> Cutout | None:
        """A random cutout, or None where the image drawn has no usable one."""
        if not len(self):
            return None
        index = int(self._bounds.searchsorted(rng.integers(len(self)), side="right"))
        if index not in self._cache:
            if self._budget.free <= 0:
                return self._stream.draw(rng)
            self._cache[index] = self._cut(self._scenes[index])
            self._budget.free -= sum(cutout.image.nbytes for cutout in self._cache[index])
        cutouts = self._cache[index]
        return cutouts[rng.integers(len(cutouts))] if cutouts else None


def build_cutout_sampler(cfg: CfgNode, datasets: Datasets, max_gap: float = 0.0) -> Sampler:
    """The mixture of DATASETS.WORDS, or else of DATASETS.TRAIN. It draws a cutout or None."""
    keys, cut = cfg.DATASETS, partial(cut_lines, max_gap=max_gap)
    opened = [*map(datasets.open, names := keys.WORDS or keys.TRAIN)]
    if not opened:
        raise InputError("neither DATASETS.WORDS nor DATASETS.TRAIN names a dataset")
    budget = Budget(cfg.DATALOADER.CACHE_MB * 2**20)
    samplers: list[Sampler] = [
        CachedCutouts(scenes, budget, cut)
        if isinstance(scenes, LabelledScenes)
        else Reused(_synthetic(scenes, cut, max_gap > 0), keys.SYNTH.REUSE, capacity=16384)
        for scenes in opened
    ]
    weights = keys.WORD_WEIGHTS or (() if keys.WORDS else keys.WEIGHTS)
    sizes = [max(len(s), 1) if isinstance(s, CachedCutouts) else None for s in samplers]
    return datasets.mix(names, samplers, weights or default_weights(sizes))


def _synthetic(scenes: SyntheticScenes, cut: Cut, has_lines: bool) -> Sampler:
    return (
        SyntheticCutouts(scenes, has_lines)
        if scenes.kind in SNIPPETS
        else StreamedCutouts(scenes, cut)
    )


def draw_accepted(
    sampler: Sampler,
    count: int,
    rng: np.random.Generator,
    accept: Callable[[Cutout], Cutout | None],
) -> list[Cutout]:
    """Draws until `accept` has returned `count` cutouts: those it is given, or parts of them."""
    cutouts: list[Cutout] = []
    misses = 0
    while len(cutouts) < count:
        drawn = skipping_unusable(lambda: sampler.draw(rng))
        if drawn is not None and (accepted := accept(drawn)) is not None:
            cutouts.append(accepted)
            misses = 0
        elif (misses := misses + 1) == _MAX_MISSES:
            raise InputError(
                "the training data have next to no usable words: check their outlines, that they "
                "are transcribed, and that MODEL.CHARSET has their characters"
            )
    return cutouts
