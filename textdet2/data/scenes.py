"""Where training images come from: labelled datasets, the synthesiser, and mixtures of them."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from detectron2.config import CfgNode
from detectron2.data import MetadataCatalog

from textdet2.data.annotations import Annotations, prepare_annotations, repair_words
from textdet2.data.catalog import count_words, record_to_page, shareable
from textdet2.data.datasets import load_records
from textdet2.data.decoding import decode, shrink
from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.synth import KINDS, Synthesizer
from textdet2.text.charset import Charset

SYNTHETIC = {f"synthetic_{kind}": kind for kind in KINDS}
AUDITED_IMAGES = 5000
CACHED_LABELS = 50_000

logger = logging.getLogger(__name__)


class Trust(NamedTuple):
    """In which respects a dataset's labels are complete."""

    case_sensitive: bool = True
    punctuated: bool = True
    outlined: bool = True  # Not so for word crops, whose outline is only their image's edge.
    lines: bool = False  # A label with a space in it outlines several words.

    @classmethod
    def from_flags(cls, flags: Mapping[str, Any]) -> "Trust":
        """From a dataset's metadata, or from one of its records or samples."""
        return cls(
            flags.get("case_sensitive", True),
            flags.get("punctuated", True),
            outlined=not flags.get("crops", False),
            lines=flags.get("lines", False),
        )


FULL_TRUST = Trust()


@dataclass(frozen=True)
class Scene:
    """A labelled image whose pixels are decoded only when, and as finely as, they are needed."""

    size: tuple[int, int]  # height, width
    labels: Annotations
    pixels: Callable[[int], np.ndarray]  # Takes a power of two, and shrinks the image by it.
    trust: Trust = FULL_TRUST
    rehearsed: bool = False  # whether LOSS.TEACHER has a say on it

    @classmethod
    def from_record(cls, record: dict[str, Any], k: int, trust: Trust) -> "Scene":
        size = record["height"], record["width"]
        labels = prepare_annotations(record_to_page(record).words, size, k)
        return cls(size, labels, partial(decode, record), trust)


class Sampler(Protocol):
    def draw(self, rng: np.random.Generator) -> Any:
        """A random item."""


class LabelledScenes:
    """The images of a registered dataset."""

    def __init__(self, name: str, k: int, charset: Charset) -> None:
        records = load_records(name)
        logger.info("%s: %s", name, summarize(records, charset))
        self.word_counts, self._records = count_words(records), shareable(records)
        self._trust = Trust.from_flags(MetadataCatalog.get(name).as_dict())
        self._k = k
        self._scenes: dict[int, Scene] = {}

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: int) -> Scene:
        scene = self._scenes.get(index) or Scene.from_record(
            self._records[index], self._k, self._trust
        )
        if len(self._scenes) < CACHED_LABELS:
            self._scenes[index] = scene
        return scene

    def draw(self, rng: np.random.Generator) -> Scene:
        return self[int(rng.integers(len(self)))]


class SyntheticScenes:
    """Pictures of one kind, drawn on the fly."""

    def __init__(self, synthesizer: Synthesizer, kind: str, size: tuple[int, int], k: int) -> None:
        self._synthesizer, self.kind, self._size, self.k = synthesizer, kind, size, k

    def render(self, rng: np.random.Generator) -> tuple[np.ndarray, list[Word]]:
        return self._synthesizer.sample(self.kind, rng, size=self._size)

    def draw(self, rng: np.random.Generator) -> Scene:
        image, words = self.render(rng)
        size = image.shape[0], image.shape[1]
        return Scene(size, prepare_annotations(words, size, self.k), partial(shrink, image))


class Reused[T]:
    """Draws from a slow source once in `times` calls, and otherwise repeats a recent item."""

    def __init__(self, source: Sampler, times: int, capacity: int) -> None:
        self._source, self._times, self._capacity = source, times, capacity
        self._items: list[T] = []
        self._fresh = 0

    def draw(self, rng: np.random.Generator) -> T:
        # The store fills faster at first, or the earliest items would be seen far more often.
        times = 1 + (self._times - 1) * len(self._items) / self._capacity
        if rng.random() * times >= 1:
            return self._items[rng.integers(len(self._items))]
        item: T = self._source.draw(rng)
        slot = self._fresh % self._capacity
        self._items[slot : slot + 1] = [item]
        self._fresh += 1
        return item


@dataclass(frozen=True)
class Rehearsed:
    """Marks the scenes or cutouts of a sampler for the teacher."""

    sampler: Sampler

    def draw(self, rng: np.random.Generator) -> Any:
        return (item := self.sampler.draw(rng)) and replace(item, rehearsed=True)


class Mixture:
    """Draws from each source in proportion to its weight."""

    def __init__(self, sources: Sequence[Sampler], weights: Sequence[float]) -> None:
        if len(weights) != len(sources) or min(weights) < 0 or sum(weights) <= 0:
            raise InputError(
                f"{len(sources)} datasets need as many weights, none negative and not all zero; "
                f"got {tuple(weights)}"
            )
        self._sources = sources
        self._bounds = np.cumsum(weights)

    def draw(self, rng: np.random.Generator) -> Any:
        index = self._bounds.searchsorted(rng.random() * self._bounds[-1], side="right")
        return self._sources[index].draw(rng)


class Datasets:
    """Opens the datasets that a config names, each of them once."""

    def __init__(self, cfg: CfgNode, charset: Charset, k: int = 7) -> None:
        self._cfg, self._charset, self._k = cfg, charset, k
        self._opened: dict[str, LabelledScenes | SyntheticScenes] = {}
        self._synthesizer: Synthesizer | None = None

    def open(self, name: str) -> LabelledScenes | SyntheticScenes:
        if name not in self._opened:
            self._opened[name] = (
                self._synthetic(SYNTHETIC[name])
                if name in SYNTHETIC
                else LabelledScenes(name, self._k, self._charset)
            )
        return self._opened[name]

    def scenes(self) -> Mixture:
        """The mixture of DATASETS.TRAIN."""
        datasets = self._cfg.DATASETS
        opened = [self.open(name) for name in datasets.TRAIN]
        if not opened:
            raise InputError("DATASETS.TRAIN names no dataset")
        sources: list[Sampler] = [
            Reused(s, datasets.SYNTH.REUSE, 64) if isinstance(s, SyntheticScenes) else s
            for s in opened
        ]
        sizes = [len(s) if isinstance(s, LabelledScenes) else None for s in opened]
        return self.mix(datasets.TRAIN, sources, datasets.WEIGHTS or default_weights(sizes))

    def mix(
        self, names: Sequence[str], sources: Sequence[Sampler], weights: Sequence[float]
    ) -> Mixture:
        """The mixture of some datasets' samplers, with those of LOSS.TEACHER marked."""
        taught, pairs = self._cfg.LOSS.TEACHER.DATASETS, zip(names, sources, strict=True)
        return Mixture([Rehearsed(s) if name in taught else s for name, s in pairs], weights)

    def _synthetic(self, kind: str) -> SyntheticScenes:
        synth = self._cfg.DATASETS.SYNTH
        if self._synthesizer is None:
            self._synthesizer = Synthesizer(
                synth.FONTS,
                synth.WORDS,
                synth.BACKGROUNDS,
                self._charset,
                word_height=synth.WORD_HEIGHT,
                word_count=synth.WORD_COUNT,
                curved=synth.CURVED,
                texts=synth.TEXTS,
                blanks=synth.BLANKS,
            )
        return SyntheticScenes(self._synthesizer, kind, synth.SIZE, self._k)


def default_weights(sizes: Sequence[int | None]) -> list[float]:
    """Datasets weigh as their sizes; an endless one, of size None, weighs as the largest."""
    largest = max((size for size in sizes if size), default=1)
    return [largest if size is None else size for size in sizes]


def summarize(records: Sequence[dict[str, Any]], charset: Charset) -> str:
    """One line on a dataset and on what training repairs or skips in it."""
    faults: Counter[str] = Counter()
    count = 0
    for record in records[:AUDITED_IMAGES]:
        size = record["height"], record["width"]
        for word in repair_words(record_to_page(record).words, size, faults):
            count += not word.ignore
            if word.text and not word.ignore and charset.transcribe(word.text) is None:
                faults["not read: characters outside the charset"] += 1
    scope = f" in the first {AUDITED_IMAGES}" if len(records) > AUDITED_IMAGES else ""
    notes = "".join(f"; {n} {fault}" for fault, n in faults.most_common() if n)
    return f"{len(records)} images, {count} words{scope}{notes}"
