"""Stacks Detectron2's per-image samples into the tensors that each part trains on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode

from textdet2.data.augmentation import PADDING
from textdet2.data.crop_batches import RecognizerBatches, RectifierBatches
from textdet2.data.cutouts import cut_lines
from textdet2.data.decoding import shrink
from textdet2.data.instances import annotations_of, to_pixels, to_tensor
from textdet2.data.scenes import Scene, Trust
from textdet2.data.targets import BiRegTargets
from textdet2.text.charset import Charset

_DEFAULT_CROPS = 64  # where the config gives no batch size for a part


@dataclass(frozen=True)
class Collator:
    """The plain way to train. The loader's own batches do this work in other processes."""

    num_points: int
    targets: BiRegTargets | None
    recognizer: RecognizerBatches | None
    rectifier: RectifierBatches | None
    max_crops: int

    @classmethod
    def from_config(cls, cfg: CfgNode, charset: Charset, parts: Sequence[str]) -> "Collator":
        return cls(
            cfg.MODEL.RECTIFIER.NUM_POINTS,
            BiRegTargets.from_config(cfg) if "detector" in parts else None,
            RecognizerBatches.from_config(cfg, charset) if "recognizer" in parts else None,
            RectifierBatches.from_config(cfg) if "rectifier" in parts else None,
            cfg.SOLVER.WORDS_PER_BATCH or _DEFAULT_CROPS,
        )

    def __call__(self, samples: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        """A dict for each part that the samples can teach."""
        if not samples:
            return []
        scenes = [*map(self._scene, samples)]
        whole = [scene for scene in scenes if scene.trust.outlined]
        stacks = [self._stack_images(self.targets, whole)] if self.targets and whole else []
        if self.recognizer or self.rectifier:
            rng = np.random.default_rng(int(torch.randint(1 << 62, ())))
            gap = self.recognizer.settings.link_gap if self.recognizer else 0
            cutouts = [cutout for scene in scenes for cutout in cut_lines(scene, gap)]
            # Without a transcription, a mapper may have mirrored the word.
            cutouts = [cutouts[i] for i in rng.permutation(len(cutouts)) if cutouts[i].texts[0]]
            for batches in filter(None, (self.recognizer, self.rectifier)):
                accepted = [*filter(None, (batches.accept(cutout, rng) for cutout in cutouts))]
                stacks += [batches.stack(accepted[: self.max_crops], rng)] if accepted else []
        return stacks

    def _scene(self, sample: dict[str, Any]) -> Scene:
        image = to_pixels(sample["image"])
        trust = Trust.from_flags(sample)
        size = image.shape[0], image.shape[1]
        return Scene(size, annotations_of(sample, self.num_points), partial(shrink, image), trust)

    @staticmethod
    def _stack_images(targets: BiRegTargets, scenes: Sequence[Scene]) -> dict[str, Any]:
        size = [-(-max(sides) // 32) * 32 for sides in zip(*(s.size for s in scenes), strict=True)]
        images = np.full((len(scenes), *size, 3), PADDING, np.uint8)
        for image, scene in zip(images, scenes, strict=True):
            image[: scene.size[0], : scene.size[1]] = scene.pixels(1)
        maps = [targets(scene.labels.polygons, scene.labels.ignored, size) for scene in scenes]
        return {"images": to_tensor(images), "text_maps": to_tensor(np.stack(maps))}
