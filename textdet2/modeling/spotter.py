"""BiReg, the recognizer, and the default spotter that joins them.

All three name their modules alike (`backbone`, `head`, `rectifier`, `recognizer`), so each loads
its own from another's model file.
"""

from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from detectron2.modeling import META_ARCH_REGISTRY, Backbone, build_backbone
from torch import Tensor, nn

from textdet2.config import find_part
from textdet2.data.collate import Collator
from textdet2.errors import InputError
from textdet2.modeling import registry
from textdet2.modeling.base import Sample, TextModel
from textdet2.modeling.bireg.teacher import MapTeacher
from textdet2.modeling.recognition.loss import recognizer_loss, rectifier_losses
from textdet2.modeling.recognition.teacher import Teacher
from textdet2.modeling.shortcut import Shortcut
from textdet2.pipeline import Pipeline
from textdet2.runtimes.device import DeviceNetworks
from textdet2.runtimes.openmp import without_openmp
from textdet2.runtimes.torch import TorchNetworks
from textdet2.text.charset import Charset
from textdet2.text.leniency import class_maps


class PipelineModel(TextModel):
    """A detector, a recognizer or both, each of which takes pixels and exports on its own."""

    class_maps: Tensor

    @configurable
    def __init__(
        self,
        *,
        collator: Collator,
        backbone: Backbone | None = None,
        head: nn.Module | None = None,
        detector_loss: Callable[[Tensor, Tensor], dict[str, Tensor]] | None = None,
        map_teacher: MapTeacher | None = None,
        rectifier: nn.Module | None = None,
        recognizer: nn.Module | None = None,
        teacher: Teacher | None = None,
        shortcut: Shortcut | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.collator = collator
        self.backbone, self.head, self.detector_loss = backbone, head, detector_loss
        self.rectifier, self.recognizer = rectifier, recognizer
        self.map_teacher, self.teacher = map_teacher, teacher
        self.register_buffer("class_maps", torch.tensor(class_maps(self.charset)), persistent=False)
        self.load_initial_weights()
        self.shortcut = shortcut
        if shortcut:
            shortcut.watch(self)

    @classmethod
    def parts_of(cls, cfg: CfgNode) -> tuple[str, ...]:
        return tuple(p for p in cls.PARTS if p != "rectifier" or cfg.MODEL.RECTIFIER.ENABLED)

    @classmethod
    def build_parts(cls, cfg: CfgNode, charset: Charset) -> dict[str, Any]:
        model, teacher, parts = cfg.MODEL, cfg.LOSS.TEACHER, cls.parts_of(cfg)
        built: dict[str, Any] = {
            "collator": Collator.from_config(cfg, charset, parts),
            "shortcut": Shortcut(cfg),
        }
        if "detector" in parts:
            built["backbone"] = backbone = build_backbone(cfg)
            head = find_part(registry.TEXT_HEAD_REGISTRY, model.BIREG.NAME)
            built["head"] = head(cfg, backbone.output_shape())
            loss = find_part(registry.TEXT_LOSS_REGISTRY, cfg.LOSS.BIREG.NAME)
            built["detector_loss"] = loss(cfg)
            if teacher.FILE and teacher.MAP_WEIGHT:
                built["map_teacher"] = MapTeacher(teacher.FILE, teacher.MAP_WEIGHT)
        if "rectifier" in parts:
            built["rectifier"] = find_part(registry.RECTIFIER_REGISTRY, model.RECTIFIER.NAME)(cfg)
        if "recognizer" in parts:
            recognizer = find_part(registry.RECOGNIZER_REGISTRY, model.RECOGNIZER.NAME)
            built["recognizer"] = recognizer(cfg, charset)
            if teacher.FILE:
                built["teacher"] = Teacher(teacher.FILE, teacher.WEIGHT, charset)
        return built

    def losses(self, batched_inputs: list[Sample]) -> dict[str, Tensor]:
        """Takes a dict with "instances" for each image, or the loader's stacked tensors."""
        images = [sample for sample in batched_inputs if "instances" in sample]
        stacks = [sample for sample in batched_inputs if "instances" not in sample]
        terms = defaultdict(list)
        for stack in (*stacks, *self.collator(images)):
            for name, loss in self._losses(stack).items():
                terms[name].append(loss)
        if not terms and any(sample["instances"].has("gt_texts") for sample in images):
            # By chance no word of these images could be used.
            return {"loss_none": 0 * torch.stack([p.sum() for p in self.parameters()]).sum()}
        if not terms:
            raise InputError(
                f"the batch has nothing for a {type(self).__name__} to learn from; "
                "`TextDatasetMapper` passes transcriptions on, where Detectron2's mapper does not"
            )
        return {name: torch.stack(losses).mean() for name, losses in terms.items()}

    def _losses(self, stack: Sample) -> dict[str, Tensor]:
        def fetch(*keys: str) -> list[Tensor]:
            return [stack[key].to(self.device, non_blocking=True) for key in keys]

        if self.detector_loss and "text_maps" in stack:
            maps = self.predict_maps(stack["images"])
            held = {"loss_map_teacher": self.map_teacher(maps, stack)} if self.map_teacher else {}
            return self.detector_loss(maps, *fetch("text_maps")) | held
        if self.rectifier and "box_crops" in stack:
            targets = fetch("box_offsets", "box_turns", "box_ordered", "box_sides")
            return rectifier_losses(*self.rectifier(*fetch("box_crops")), *targets)
        if self.recognizer and "word_crops" in stack:
            classes, trust = fetch("word_classes", "word_trust")
            counts_as = self.class_maps[trust[:, 0], trust[:, 1]]
            crops = (group.to(self.device, non_blocking=True) for group in stack["word_crops"])
            logits = [*map(self.recognizer, crops)]
            ctc = {"loss_ctc": recognizer_loss(logits, classes, stack["word_lengths"], counts_as)}
            return ctc | {"loss_teacher": self.teacher(logits, stack)} if self.teacher else ctc
        return {}

    def predict_maps(self, images: Tensor) -> Tensor:
        """BiReg's maps for (N, 3, H, W) RGB pixels, whose sides are multiples of 32."""
        assert self.backbone is not None and self.head is not None
        return self.head(self.backbone(self.normalize(images)))

    def networks(self) -> dict[str, Callable[[Tensor], Any]]:
        detector = self.predict_maps if self.head else None
        parts = {"detector": detector, "rectifier": self.rectifier, "recognizer": self.recognizer}
        return {name: part for name, part in parts.items() if part is not None}

    def pipeline(self, half: bool = False) -> Pipeline:
        runtime = TorchNetworks if self.device.type == "cpu" else DeviceNetworks
        networks = runtime(self.networks(), self.device, half)
        return Pipeline.from_networks(networks, self.settings, self.charset)

    @contextmanager
    def predicting(self) -> Generator[Pipeline]:
        if self.shortcut and (networks := self.shortcut.networks(self)):
            with without_openmp():
                yield Pipeline.from_networks(networks, self.settings, self.charset)
        else:
            yield self.pipeline()


@META_ARCH_REGISTRY.register()
class BiReg(PipelineModel):
    """The detector of "Bidirectional Regression for Arbitrary-Shaped Text Detection"."""

    PARTS = ("detector",)


@META_ARCH_REGISTRY.register()
class TextRecognizer(PipelineModel):
    """Reads images that each hold one cropped word or line."""

    PARTS = ("rectifier", "recognizer")


@META_ARCH_REGISTRY.register()
class BiRegSpotter(PipelineModel):
    """Outlines words with BiReg, then straightens and reads them at the image's own resolution."""

    PARTS = ("detector", "rectifier", "recognizer")
