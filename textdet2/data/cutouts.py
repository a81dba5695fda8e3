"""Single words with their surroundings, from which the reader's and rectifier's crops are cut."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from detectron2.config import CfgNode

from textdet2.data.decoding import skipping_unusable
from textdet2.data.sources import (
    FULL_TRUST,
    LabelledScenes,
    Mixture,
    Reused,
    Scene,
    Source,
    Sources,
    Trust,
    default_weights,
)
from textdet2.errors import InputError
from textdet2.geometry.crops import resize

MAX_HEIGHT = 48  # Words are kept at this height at most; no crop shows them larger.
_CONTEXT = 0.2, 0.35  # Kept on each side: shares of the word's extent and of its height.
_MAX_MISSES = 20_000


@dataclass(frozen=True)
class Cutout:
    """A small picture and the one word in it that counts."""

    image: np.ndarray
    points: np.ndarray  # (2K, 2) boundary points
    ordered: bool
    text: str | None
    trust: Trust = FULL_TRUST


def cut_words(scene: Scene) -> list[Cutout]:
    """The words that a scene shows whole, each in a picture of its own."""
    labels = scene.labels.crop(scene.size, min_visible=0.5, min_height=2)
    if not len(labels):
        return []
    reduction = 2 ** max(0, int(np.log2(labels.heights.min() / MAX_HEIGHT)))
    image = scene.pixels(reduction)
    return [
        Cutout(*_cut(image, points / reduction, height / reduction), ordered, text, scene.trust)
        for points, height, ordered, text in zip(
            labels.points, labels.heights, labels.ordered.tolist(), labels.texts, strict=True
        )
    ]


def _cut(image: np.ndarray, points: np.ndarray, height: float) -> tuple[np.ndarray, np.ndarray]:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = _CONTEXT[0] * (high - low) + _CONTEXT[1] * height
    size = np.array(image.shape[1::-1])
    low = np.clip(low - margin, 0, size - 1).astype(int)
    high = np.clip(high + margin, low + 1, size).astype(int)
    reduced = np.maximum((high - low) * min(MAX_HEIGHT / height, 1), 1).round().astype(int)
    window = resize(image[low[1] : high[1], low[0] : high[0]], reduced[1], reduced[0])
    return window.copy(), ((points - low) * reduced / (high - low)).astype(np.float32)


class StreamedWords:
    """Every word of one random image after another."""

    def __init__(self, scenes: Source) -> None:
        self._scenes = scenes
        self._waiting: list[Cutout] = []

    def draw(self, rng: np.random.Generator) -> Cutout | None:
        self._waiting = self._waiting or cut_words(self._scenes.draw(rng))
        return self._waiting.pop() if self._waiting else None


@dataclass
class Budget:
    """The bytes that several caches may still take."""

    free: float


class LabelledWords:
    """The words of a dataset. Each image is decoded once; what the budget cannot hold streams."""

    def __init__(self, scenes: LabelledScenes, budget: Budget) -> None:
        self._scenes, self._budget = scenes, budget
        self._bounds = scenes.word_counts.cumsum()
        self._cache: dict[int, list[Cutout]] = {}
        self._stream = StreamedWords(scenes)

    def __len__(self) -> int:
        return int(self._bounds[-1])

    def draw(self, rng: np.random.Generator) -> Cutout | None:
        """A random word, or None where the image drawn has no usable one."""
        if not len(self):
            return None
        index = int(self._bounds.searchsorted(rng.integers(len(self)), side="right"))
        if index not in self._cache:
            if self._budget.free <= 0:
                return self._stream.draw(rng)
            self._cache[index] = cut_words(self._scenes[index])
            self._budget.free -= sum(word.image.nbytes for word in self._cache[index])
        words = self._cache[index]
        return words[rng.integers(len(words))] if words else None


def build_word_source(cfg: CfgNode, sources: Sources) -> Source:
    """The mixture of DATASETS.WORDS, or else of DATASETS.TRAIN. It draws a cutout or None."""
    datasets = cfg.DATASETS
    opened = [sources.open(name) for name in datasets.WORDS or datasets.TRAIN]
    if not opened:
        raise InputError("neither DATASETS.WORDS nor DATASETS.TRAIN names a dataset")
    budget = Budget(cfg.DATALOADER.CACHE_MB * 2**20)
    words: list[Source] = [
        LabelledWords(scenes, budget)
        if isinstance(scenes, LabelledScenes)
        else Reused(StreamedWords(scenes), datasets.SYNTH.REUSE, capacity=16384)
        for scenes in opened
    ]
    weights = datasets.WORD_WEIGHTS or (() if datasets.WORDS else datasets.WEIGHTS)
    sizes = [max(len(s), 1) if isinstance(s, LabelledWords) else None for s in words]
    return Mixture(words, weights or default_weights(sizes))


def draw_words(
    source: Source,
    count: int,
    rng: np.random.Generator,
    accept: Callable[[Cutout], object] = bool,
) -> list[Cutout]:
    """Draw until `count` words have been accepted."""
    words: list[Cutout] = []
    misses = 0
    while len(words) < count:
        word = skipping_unusable(lambda: source.draw(rng))
        if word is not None and accept(word):
            words.append(word)
            misses = 0
        elif (misses := misses + 1) == _MAX_MISSES:
            raise InputError(
                "the training data have next to no usable words: check their outlines, that they "
                "are transcribed, and that MODEL.CHARSET has their characters"
            )
    return words
