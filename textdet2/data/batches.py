"""What goes into one training batch, by meta-architecture.

BiReg and the recognizer's parts each get one dict of tensors that are stacked already, since
handing over a few large tensors costs the training process far less than many small ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from detectron2.config import CfgNode
from detectron2.utils import comm

from textdet2.data.cutouts import build_word_source
from textdet2.data.decoding import skipping_unusable
from textdet2.data.mapper import TextMapper, to_tensor
from textdet2.data.photometric import Photometric
from textdet2.data.sheets import WordSheets
from textdet2.data.sources import Source, Sources
from textdet2.data.targets import BiRegTargets
from textdet2.data.word_batches import ReaderBatches, RectifierBatches
from textdet2.errors import InputError
from textdet2.text.charset import Charset

T = TypeVar("T")
Batch = list[dict[str, Any]]
BatchMaker = Callable[[np.random.Generator], Batch]

# The batch sizes that each architecture reads, and the parameters that each size trains.
_SIZES = {
    "BiReg": ("IMS_PER_BATCH",),
    "TextRecognizer": ("WORDS_PER_BATCH", "BOXES_PER_BATCH"),
    "BiRegSpotter": ("IMS_PER_BATCH", "WORDS_PER_BATCH", "BOXES_PER_BATCH"),
}
_PREFIXES = {
    "IMS_PER_BATCH": ("backbone.", "head."),
    "WORDS_PER_BATCH": ("reader.",),
    "BOXES_PER_BATCH": ("rectifier.",),
}


@dataclass(frozen=True)
class SampleBatches:
    """One dict an image, with its instances."""

    scenes: Source
    mapper: TextMapper
    size: int

    def __call__(self, rng: np.random.Generator) -> Batch:
        return self._map(self.mapper, rng)

    def _map(self, mapper: Callable[..., T], rng: np.random.Generator) -> list[T]:
        return [
            skipping_unusable(lambda: mapper(self.scenes.draw(rng), rng)) for _ in range(self.size)
        ]


@dataclass(frozen=True)
class DetectorBatches(SampleBatches):
    """One dict of "images" and BiReg's "text_maps" for them."""

    targets: BiRegTargets

    def __call__(self, rng: np.random.Generator) -> Batch:
        views = self._map(self.mapper.augment, rng)
        maps = [self.targets(words.polygons, words.ignored, im.shape[:2]) for im, words in views]
        images = np.stack([image for image, _ in views])
        return [{"images": to_tensor(images), "text_maps": to_tensor(np.stack(maps))}]


def build_batch_makers(cfg: CfgNode, charset: Charset) -> list[BatchMaker]:
    """The makers whose outputs, joined, are this process's share of a batch."""
    if cfg.MODEL.META_ARCHITECTURE not in _SIZES:
        return _sample_makers(cfg, Sources(cfg, charset, cfg.MODEL.BOUNDARY.NUM_POINTS))
    sources = Sources(cfg, charset, cfg.MODEL.RECTIFIER.NUM_POINTS)
    sizes = {key: _share(cfg, key) for key in size_keys(cfg)}
    makers: list[BatchMaker] = []
    if images := sizes.get("IMS_PER_BATCH"):
        makers.append(_detector_maker(cfg, sources, images))
    crops, boxes = sizes.get("WORDS_PER_BATCH"), sizes.get("BOXES_PER_BATCH")
    if crops or boxes:
        word, words = cfg.INPUT.WORD, build_word_source(cfg, sources)
        common = Photometric.from_config(cfg), word.JITTER, word.INVERT_PROB
        if crops:
            cutting = word.GROUPS, word.STRETCH, cfg.INFERENCE.END_MARGIN
            makers.append(
                ReaderBatches(words, crops, *common, word.END_JITTER[0], charset, *cutting)
            )
        if boxes:
            makers.append(RectifierBatches(words, boxes, *common, word.END_JITTER[1]))
    return makers


def idle_prefixes(cfg: CfgNode) -> list[str]:
    """The parts of the model for which batches hold nothing."""
    return [prefix for key in size_keys(cfg) if not cfg.SOLVER[key] for prefix in _PREFIXES[key]]


def _sample_makers(cfg: CfgNode, sources: Sources) -> list[BatchMaker]:
    mapper = TextMapper.from_config(cfg)
    makers: list[BatchMaker] = [
        SampleBatches(sources.scenes(), mapper, _share(cfg, "IMS_PER_BATCH"))
    ]
    if count := _share(cfg, "WORDS_PER_BATCH"):
        words = build_word_source(cfg, sources)
        makers.append(WordSheets(words, mapper, count, cfg.INPUT.AUG.TEXT_HEIGHT))
    return makers


def _detector_maker(cfg: CfgNode, sources: Sources, size: int) -> DetectorBatches:
    if any(side % 32 for side in cfg.INPUT.AUG.SIZE):
        raise InputError(f"INPUT.AUG.SIZE must be multiples of 32, not {cfg.INPUT.AUG.SIZE}")
    targets = BiRegTargets(cfg.MODEL.BIREG.STRIDE, cfg.LOSS.BIREG.SHRINK, cfg.LOSS.BIREG.EXPAND)
    return DetectorBatches(sources.scenes(), TextMapper.from_config(cfg), size, targets)


def size_keys(cfg: CfgNode) -> list[str]:
    """The batch sizes under SOLVER that belong to the parts of a BiReg-family model."""
    keys = _SIZES.get(cfg.MODEL.META_ARCHITECTURE, ())
    return [key for key in keys if key != "BOXES_PER_BATCH" or cfg.MODEL.RECTIFIER.ENABLED]


def _share(cfg: CfgNode, key: str) -> int:
    total, processes = cfg.SOLVER[key], comm.get_world_size()
    if total % processes:
        raise InputError(f"SOLVER.{key} is {total}, which {processes} processes cannot share")
    return int(total // processes)
