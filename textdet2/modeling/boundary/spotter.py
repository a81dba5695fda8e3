"""The meta-architecture: backbone, RPN, ROI heads and reader, trained together by equation 7."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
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

from textdet2.config import build_settings
from textdet2.document import Word
from textdet2.geometry.crops import resize
from textdet2.geometry.points import pad_points, points_to_polygon
from textdet2.modeling.base import TextModel
from textdet2.modeling.boundary.reader import AttentionReader
from textdet2.modeling.boundary.roi_heads import BoundaryROIHeads
from textdet2.modeling.boundary.rpn import BoundaryRPN
from textdet2.modeling.boundary.targets import Targets
from textdet2.modeling.boundary.word_sampler import WordSampler
from textdet2.pipeline.ctc import Reading
from textdet2.pipeline.scan import Window
from textdet2.pipeline.search import search
from textdet2.pipeline.settings import Options, Settings

MAX_PIXELS = 9_000_000  # of one pass; it bounds the memory of the features

Sample = dict[str, Any]
Read = Callable[[dict[str, Tensor], Tensor], list[Reading]]  # of features and boundary points


@META_ARCH_REGISTRY.register()
class BoundarySpotter(TextModel):
    """The spotter of "All You Need Is Boundary: Toward Arbitrary-Shaped Text Spotting"."""

    @configurable
    def __init__(
        self,
        *,
        backbone: Backbone,
        proposal_generator: BoundaryRPN,
        roi_heads: BoundaryROIHeads,
        reader: AttentionReader | None,
        word_sampler: WordSampler,
        words_per_image: int,
        settings: Settings,
        long_side: int,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.backbone, self.proposal_generator = backbone, proposal_generator
        self.roi_heads, self.attention_reader = roi_heads, reader
        self.word_sampler, self.words_per_image = word_sampler, words_per_image
        self.settings, self.long_side = settings, long_side
        self.READS = reader is not None
        self.load_initial_weights()

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        arguments, node = super().from_config(cfg), cfg.MODEL.BOUNDARY
        backbone = build_backbone(cfg)
        shape = backbone.output_shape()
        return {
            **arguments,
            "backbone": backbone,
            "proposal_generator": build_proposal_generator(cfg, shape),
            "roi_heads": build_roi_heads(cfg, shape),
            "reader": AttentionReader(cfg, shape, arguments["charset"]) if node.READ else None,
            "word_sampler": WordSampler(
                **{name: node.READER[name.upper()] for name in WordSampler.__dataclass_fields__}
            ),
            "long_side": node.LONG_SIDE,
            "words_per_image": node.READER.WORDS_PER_IMAGE,
            "settings": build_settings(cfg),
        }

    def losses(self, batched_inputs: list[Sample]) -> dict[str, Tensor]:
        """Equation 7. A sample marked "reading_only" trains the reader and not the detector."""
        photos = [sample for sample in batched_inputs if not sample.get("reading_only")]
        sheets = [sample for sample in batched_inputs if sample.get("reading_only")]
        images, features = self._features([photo["image"] for photo in photos])
        targets = [Targets.from_sample(photo, self.device) for photo in photos]
        proposals, rpn_losses = self.proposal_generator(images, features, targets)
        roi_losses, predicted, word_index = self.roi_heads.losses(features, proposals, targets)
        if (reader := self.attention_reader) is None:
            return rpn_losses | roi_losses

        sampler, words = self.word_sampler, [image.words for image in targets]
        points = sampler.mixed(words, predicted, word_index)
        lessons = [(features, sampler.lesson(words, points, self.charset, self.words_per_image))]
        for sheet in sheets:
            words = [sheet["instances"].to(self.device)]
            lesson = sampler.lesson(words, sampler.labelled(words), self.charset)
            lessons.append((self._features([sheet["image"]])[1], lesson))
        crops = [reader.pooler(maps, lesson.points, lesson.image_index) for maps, lesson in lessons]
        labels = [label for _, lesson in lessons for label in lesson.labels]
        return rpn_losses | roi_losses | reader.losses(torch.cat(crops), labels)

    def spot(self, image: np.ndarray, options: Options) -> list[Word]:
        """Finds and reads words, and keeps the believable ones."""
        if self.attention_reader is None:
            return self.detect(image, options)
        read = partial(self.attention_reader.read, allow=options.allow)
        words = self._search(image, options, self.settings.spot_threshold, read)
        return [w for w in words if w.text and (w.text_score or 0) >= self.settings.text_threshold]

    def detect(self, image: np.ndarray, options: Options) -> list[Word]:
        """Outlines words without reading them."""
        return self._search(image, options, self.settings.score_threshold, None)

    @torch.no_grad()
    def _search(
        self, image: np.ndarray, options: Options, min_score: float, read: Read | None
    ) -> list[Word]:
        height, width = image.shape[:2]
        scan, size = partial(self._scan, image, read), options.size or self.settings.size
        if self.long_side and not size:
            return scan((0, 0, width, height), self.long_side / max(height, width), min_score)
        return search(scan, (height, width), size, min_score)

    def _scan(
        self, image: np.ndarray, read: Read | None, window: Window, scale: float, min_score: float
    ) -> list[Word]:
        """One pass of the network over a scaled window. Polygons are in the image's pixels."""
        left, top, right, bottom = window
        extent = np.array([right - left, bottom - top])
        scale = min(scale, float(np.sqrt(MAX_PIXELS / extent.prod())))
        scaled = np.maximum(extent * scale, 1).round().astype(int)
        pixels = resize(image[top:bottom, left:right], *scaled[::-1])
        images, features = self._features([torch.tensor(pixels).permute(2, 0, 1)])
        (proposals,), _ = self.proposal_generator(images, features)
        points, scores = self.roi_heads.detect(features, proposals, min_score)
        polygons = points_to_polygon(points.cpu().numpy()) * (extent / scaled) + (left, top)
        words = [
            Word(polygon.astype(np.float32), score=score)
            for polygon, score in zip(polygons, scores.tolist(), strict=True)
        ]
        if read is not None:
            padded = points.new_tensor(pad_points(points.cpu().numpy()))
            for word, reading in zip(words, read(features, padded), strict=True):
                word.text, word.text_score, word.char_probs = reading
        return words

    def _features(self, images: list[Tensor]) -> tuple[ImageList, dict[str, Tensor]]:
        batch = self.batch_images(images, self.backbone.size_divisibility)
        return batch, self.backbone(batch.tensor.contiguous(memory_format=torch.channels_last))
