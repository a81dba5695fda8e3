"""BiReg, the recognizer, and the default spotter that joins them.

All three name their parts alike (`backbone`, `head`, `rectifier`, `reader`), so each loads its own
from another's model file.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode, configurable
from detectron2.modeling import META_ARCH_REGISTRY, Backbone, build_backbone
from torch import Tensor

from textdet2.config import build_settings
from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.modeling.base import TextModel
from textdet2.modeling.bireg.head import BiRegHead
from textdet2.modeling.bireg.loss import BiRegLoss
from textdet2.modeling.networks import TorchNetworks
from textdet2.modeling.recognition.ctc import CTCReader
from textdet2.modeling.recognition.loss import class_maps, reader_loss, rectifier_losses
from textdet2.modeling.recognition.rectifier import Rectifier
from textdet2.pipeline.pipeline import Pipeline
from textdet2.pipeline.settings import Options, Settings


class PipelineModel(TextModel):
    """A detector, a recognizer or both, which predict through the shared `Pipeline`."""

    class_maps: Tensor

    @configurable
    def __init__(
        self,
        *,
        settings: Settings,
        backbone: Backbone | None = None,
        head: BiRegHead | None = None,
        rectifier: Rectifier | None = None,
        reader: CTCReader | None = None,
        detector_loss: BiRegLoss | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings = settings
        self.backbone = backbone
        self.head = head
        self.rectifier = rectifier
        self.reader = reader
        self.detector_loss = detector_loss or BiRegLoss()
        self.register_buffer("class_maps", torch.tensor(class_maps(self.charset)), persistent=False)
        self.load_initial_weights()

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {**super().from_config(cfg), "settings": build_settings(cfg)}

    def losses(self, batched_inputs: list[dict[str, Any]]) -> dict[str, Tensor]:
        """The losses of each part for which the loader gave a dict of stacked tensors."""
        batch = {key: value for part in batched_inputs for key, value in part.items()}

        def fetch(*keys: str) -> list[Tensor]:
            return [batch[key].to(self.device, non_blocking=True) for key in keys]

        losses: dict[str, Tensor] = {}
        if self.head and "text_maps" in batch:
            losses |= self.detector_loss(self.predict_maps(batch["images"]), *fetch("text_maps"))
        if self.rectifier and "box_crops" in batch:
            targets = fetch("box_offsets", "box_turns", "box_ordered", "box_sides")
            losses |= rectifier_losses(*self.rectifier(*fetch("box_crops")), *targets)
        if self.reader and "word_crops" in batch:
            classes, trust = fetch("word_classes", "word_trust")
            counts_as = self.class_maps[trust[:, 0], trust[:, 1]]
            logits = [
                self.reader(c.to(self.device, non_blocking=True)) for c in batch["word_crops"]
            ]
            losses["loss_ctc"] = reader_loss(logits, classes, batch["word_lengths"], counts_as)
        if not losses:
            raise InputError(f"{type(self).__name__} trains on batches from `build_train_loader`")
        return losses

    def predict_maps(self, images: Tensor) -> Tensor:
        """BiReg's maps for (N, 3, H, W) RGB pixels, whose sides are multiples of 32."""
        assert self.backbone is not None and self.head is not None
        return self.head(self.backbone(self.normalize(images)))

    def parts(self) -> dict[str, Callable[[Tensor], Any]]:
        """The networks that the pipeline calls, and that export one by one."""
        detector = self.predict_maps if self.head else None
        parts = {"detector": detector, "rectifier": self.rectifier, "reader": self.reader}
        return {name: part for name, part in parts.items() if part is not None}

    def pipeline(self, half: bool = False) -> Pipeline:
        networks = TorchNetworks(self.parts(), self.device, half)
        return Pipeline(networks, self.settings, self.charset)

    def spot(self, image: np.ndarray, options: Options) -> list[Word]:
        return self.pipeline().spot(image, options)


@META_ARCH_REGISTRY.register()
class BiReg(PipelineModel):
    """The detector of "Bidirectional Regression for Arbitrary-Shaped Text Detection"."""

    READS = False

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {**super().from_config(cfg), **_detector_parts(cfg)}


@META_ARCH_REGISTRY.register()
class TextRecognizer(PipelineModel):
    """Reads images that each hold one cropped word or line."""

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {**super().from_config(cfg), **_recognizer_parts(cfg)}


@META_ARCH_REGISTRY.register()
class BiRegSpotter(PipelineModel):
    """Outlines words with BiReg, then straightens and reads each at the image's own resolution."""

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {**super().from_config(cfg), **_detector_parts(cfg), **_recognizer_parts(cfg)}


def _detector_parts(cfg: CfgNode) -> dict[str, Any]:
    backbone = build_backbone(cfg)
    head = BiRegHead(cfg, backbone.output_shape())
    return {"backbone": backbone, "head": head, "detector_loss": BiRegLoss.from_config(cfg)}


def _recognizer_parts(cfg: CfgNode) -> dict[str, Any]:
    rectifier = Rectifier(cfg) if cfg.MODEL.RECTIFIER.ENABLED else None
    return {"rectifier": rectifier, "reader": CTCReader(cfg)}
