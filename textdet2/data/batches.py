"""What goes into one training batch, by the parts that a model has.

BiReg and the recognizer's parts each get one dict of tensors that are stacked already, since
handing over a few large tensors costs the training process far less than many small ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.utils import comm

from textdet2.config import architecture_of, build_settings
from textdet2.data.crop_batches import RecognizerBatches, RectifierBatches
from textdet2.data.cutout_samplers import build_cutout_sampler
from textdet2.data.decoding import skipping_unusable
from textdet2.data.instances import to_tensor
from textdet2.data.mapper import TextMapper, points_per_side
from textdet2.data.scenes import Datasets, Sampler, Scene
from textdet2.data.sheets import WordSheets
from textdet2.data.targets import BiRegTargets
from textdet2.errors import InputError
from textdet2.text.charset import Charset

Batch = list[dict[str, Any]]
BatchMaker = Callable[[np.random.Generator], Batch]

# For each part, the key under SOLVER of its batch size, and how its parameters' names start.
SIZE_KEYS = {
    "detector": "IMS_PER_BATCH",
    "recognizer": "WORDS_PER_BATCH",
    "rectifier": "BOXES_PER_BATCH",
}
_PREFIXES = {
    "detector": ("backbone.", "head."),
    "recognizer": ("recognizer.",),
    "rectifier": ("rectifier.",),
}


@dataclass(frozen=True)
class SampleBatches:
    """One dict an image, with its instances."""

    scenes: Sampler
    mapper: TextMapper
    size: int

    def __call__(self, rng: np.random.Generator) -> Batch:
        return self._map(partial(self.mapper, rng=rng), rng)

    def _map[T](self, mapper: Callable[[Scene], T], rng: np.random.Generator) -> list[T]:
        return [skipping_unusable(lambda: mapper(self.scenes.draw(rng))) for _ in range(self.size)]


@dataclass(frozen=True)
class DetectorBatches(SampleBatches):
    """One dict of "images" and BiReg's "text_maps" for them."""

    targets: BiRegTargets

    def __call__(self, rng: np.random.Generator) -> Batch:
        def view(scene: Scene) -> tuple[np.ndarray, np.ndarray, bool]:
            image, words = self.mapper.augment(scene, rng)
            maps = self.targets(words.polygons, words.ignored, image.shape[:2])
            return image, maps, scene.rehearsed

        images, maps, rehearsed = map(np.stack, zip(*self._map(view, rng), strict=True))
        stack = {"images": to_tensor(images), "text_maps": to_tensor(maps)}
        return [{**stack, "images_rehearsed": torch.from_numpy(rehearsed)}]


def build_batch_makers(cfg: CfgNode, charset: Charset) -> list[BatchMaker]:
    """The makers whose outputs, joined, are this process's share of a batch."""
    architecture, sources = architecture_of(cfg), Datasets(cfg, charset, points_per_side(cfg))
    if architecture.SHARES_FEATURES:
        return _sample_makers(cfg, sources)
    sizes = {part: _share(cfg, SIZE_KEYS[part]) for part in architecture.parts_of(cfg)}
    makers: list[BatchMaker] = []
    if images := sizes.get("detector"):
        makers.append(_detector_maker(cfg, sources, images))
    crops, boxes = sizes.get("recognizer"), sizes.get("rectifier")
    if crops or boxes:
        link_gap = build_settings(cfg).for_charset(charset).link_gap
        cutouts = build_cutout_sampler(cfg, sources, link_gap)
        if crops:
            makers.append(partial(RecognizerBatches.from_config(cfg, charset).draw, cutouts, crops))
        if boxes:
            makers.append(partial(RectifierBatches.from_config(cfg).draw, cutouts, boxes))
    return makers


def idle_prefixes(cfg: CfgNode) -> list[str]:
    """The parts of the model for which batches hold nothing."""
    architecture = architecture_of(cfg)
    parts = () if architecture.SHARES_FEATURES else architecture.parts_of(cfg)
    return [
        prefix for part in parts if not cfg.SOLVER[SIZE_KEYS[part]] for prefix in _PREFIXES[part]
    ]


def _sample_makers(cfg: CfgNode, sources: Datasets) -> list[BatchMaker]:
    mapper = TextMapper.from_config(cfg)
    makers: list[BatchMaker] = [
        SampleBatches(sources.scenes(), mapper, _share(cfg, "IMS_PER_BATCH"))
    ]
    if count := _share(cfg, "WORDS_PER_BATCH"):
        words = build_cutout_sampler(cfg, sources)
        makers.append(WordSheets(words, mapper, count, cfg.INPUT.AUG.TEXT_HEIGHT))
    return makers


def _detector_maker(cfg: CfgNode, sources: Datasets, size: int) -> DetectorBatches:
    if any(side % 32 for side in cfg.INPUT.AUG.SIZE):
        raise InputError(f"INPUT.AUG.SIZE must be multiples of 32, not {cfg.INPUT.AUG.SIZE}")
    targets = BiRegTargets.from_config(cfg)
    return DetectorBatches(sources.scenes(), TextMapper.from_config(cfg), size, targets)


def _share(cfg: CfgNode, key: str) -> int:
    total, processes = cfg.SOLVER[key], comm.get_world_size()
    if total % processes:
        raise InputError(f"SOLVER.{key} is {total}, which {processes} processes cannot share")
    return int(total // processes)
