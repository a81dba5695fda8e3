"""The meta-architecture: backbone, RPN, ROI heads and recognizer, trained by equation 7."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from detectron2.modeling import (
    META_ARCH_REGISTRY,
    Backbone,
    build_backbone,
    build_proposal_generator,
    build_roi_heads,
)
from detectron2.structures import ImageList
from torch import Tensor

from textdet2.data.instances import to_tensor
from textdet2.geometry.points import pad_points, points_to_polygon
from textdet2.modeling.base import Sample, TextModel
from textdet2.modeling.boundary.recognizer import AttentionRecognizer
from textdet2.modeling.boundary.roi_heads import BoundaryROIHeads
from textdet2.modeling.boundary.rpn import BoundaryRPN
from textdet2.modeling.boundary.targets import Targets
from textdet2.modeling.boundary.word_sampler import WordSampler
from textdet2.pipeline import Pipeline
from textdet2.runtimes.networks import batches_by_size
from textdet2.runtimes.torch import batch_pixels
from textdet2.stages.detect import Look, Outline
from textdet2.stages.settings import BIREG_SETTINGS, Settings
from textdet2.text.charset import Charset

MAX_PIXELS = 9_000_000  # of one pass; it bounds the memory of the features

logger = logging.getLogger(__name__)


@META_ARCH_REGISTRY.register()
class BoundarySpotter(TextModel):
    """The spotter of "All You Need Is Boundary: Toward Arbitrary-Shaped Text Spotting"."""

    PARTS = ("detector", "recognizer")
    SHARES_FEATURES = True

    @configurable
    def __init__(
        self,
        *,
        backbone: Backbone,
        proposal_generator: BoundaryRPN,
        roi_heads: BoundaryROIHeads,
        recognizer: AttentionRecognizer | None,
        word_sampler: WordSampler,
        words_per_image: int,
        num_points: int,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.backbone, self.proposal_generator = backbone, proposal_generator
        self.roi_heads, self.attention_recognizer = roi_heads, recognizer
        self.word_sampler, self.words_per_image = word_sampler, words_per_image
        self.num_points = num_points
        if unused := [
            n for n in BIREG_SETTINGS if getattr(self.settings, n) != getattr(Settings, n)
        ]:
            logger.warning("Boundary has no use for INFERENCE.%s", ", ".join(unused).upper())
        self.load_initial_weights()

    @classmethod
    def parts_of(cls, cfg: CfgNode) -> tuple[str, ...]:
        return cls.PARTS if cfg.MODEL.BOUNDARY.READ else ("detector",)

    @classmethod
    def build_parts(cls, cfg: CfgNode, charset: Charset) -> dict[str, Any]:
        node = cfg.MODEL.BOUNDARY
        backbone = build_backbone(cfg)
        shape = backbone.output_shape()
        return {
            "backbone": backbone,
            "proposal_generator": build_proposal_generator(cfg, shape),
            "roi_heads": build_roi_heads(cfg, shape),
            "recognizer": AttentionRecognizer(cfg, shape, charset) if node.READ else None,
            "word_sampler": WordSampler(
                **{name: node.READER[name.upper()] for name in WordSampler.__dataclass_fields__}
            ),
            "num_points": node.NUM_POINTS,
            "words_per_image": node.READER.WORDS_PER_IMAGE,
        }

    def losses(self, batched_inputs: list[Sample]) -> dict[str, Tensor]:
        """Equation 7. A sample marked "reading_only" trains the recognizer and not the detector."""
        photos = [sample for sample in batched_inputs if not sample.get("reading_only")]
        sheets = [sample for sample in batched_inputs if sample.get("reading_only")]
        images, features = self._features([photo["image"] for photo in photos])
        targets = [Targets.from_sample(photo, self.device, self.num_points) for photo in photos]
        proposals, rpn_losses = self.proposal_generator(images, features, targets)
        roi_losses, predicted, word_index = self.roi_heads.losses(features, proposals, targets)
        if (recognizer := self.attention_recognizer) is None:
            return rpn_losses | roi_losses

        sampler, words = self.word_sampler, [image.words for image in targets]
        points = sampler.mixed(words, predicted, word_index)
        lessons = [(features, sampler.lesson(words, points, self.charset, self.words_per_image))]
        for sheet in sheets:
            words = [sheet["instances"].to(self.device)]
            lesson = sampler.lesson(words, sampler.labelled(words), self.charset)
            lessons.append((self._features([sheet["image"]])[1], lesson))
        crops = [
            recognizer.pooler(maps, lesson.points, lesson.image_index) for maps, lesson in lessons
        ]
        labels = [label for _, lesson in lessons for label in lesson.labels]
        return rpn_losses | roi_losses | recognizer.losses(torch.cat(crops), labels)

    def pipeline(self, half: bool = False) -> Pipeline:
        """It computes in float32, whatever `half` says: its boxes need the precision."""
        reading = (
            partial(self._look, self.attention_recognizer) if self.attention_recognizer else None
        )
        return Pipeline(
            self.settings, self.charset, partial(self._look, None), reading_detector=reading
        )

    @torch.no_grad()
    def _look(
        self, recognizer: AttentionRecognizer | None, looks: Sequence[Look]
    ) -> list[list[Outline]]:
        """A `Detector`. Windows of one size share a pass of the backbone and the RPN."""
        sizes = [look.scaled_size(MAX_PIXELS) for look in looks]
        found: list[list[Outline]] = [[] for _ in looks]
        for batch in batches_by_size(sizes, batch_pixels(self.device)):
            pixels = [to_tensor(looks[i].view(sizes[i]).pixels()) for i in batch]
            images, features = self._features(pixels)
            for row, proposals in enumerate(self.proposal_generator(images, features)[0]):
                look, own = looks[i := batch[row]], {k: v[[row]] for k, v in features.items()}
                on_device, scores = self.roi_heads.detect(own, proposals, look.min_score)
                points = on_device.cpu().numpy()
                polygons = look.to_image(points_to_polygon(points), sizes[i])
                padded = scores.new_tensor(pad_points(points))
                lattices = recognizer.read(own, padded) if recognizer else [None] * len(points)
                found[i] = [*map(Outline, polygons, scores.tolist(), lattices)]
        return found

    def _features(self, images: list[Tensor]) -> tuple[ImageList, dict[str, Tensor]]:
        batch = self.batch_images(images, self.backbone.size_divisibility)
        return batch, self.backbone(batch.tensor.contiguous(memory_format=torch.channels_last))
