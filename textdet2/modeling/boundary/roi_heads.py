"""The ROI heads that serve every proposal mode: oriented boxes, then boundary points."""

from collections.abc import Sequence
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from detectron2.layers import ShapeSpec
from detectron2.modeling import ROI_HEADS_REGISTRY, ROIHeads
from detectron2.structures import Instances
from torch import Tensor, nn

from textdet2.geometry.points import points_to_polygon
from textdet2.geometry.polygons import polygon_nms
from textdet2.modeling.boundary.box_head import OrientedBoxHead
from textdet2.modeling.boundary.frames import boxes_to_frames, decode_frames
from textdet2.modeling.boundary.point_head import BoundaryPointHead, pick_turn
from textdet2.modeling.boundary.pooler import CHUNK
from textdet2.modeling.boundary.targets import Targets


@ROI_HEADS_REGISTRY.register()
class BoundaryROIHeads(ROIHeads):
    """From proposals, axis-aligned or rotated, to boundary points."""

    @configurable
    def __init__(
        self,
        *,
        box_head: OrientedBoxHead,
        point_head: BoundaryPointHead,
        point_boxes_per_image: int,
        nms_threshold: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.box_head, self.point_head = box_head, point_head
        self.point_boxes_per_image = point_boxes_per_image
        self.nms_threshold = nms_threshold

    @classmethod
    def from_config(cls, cfg: CfgNode, input_shape: dict[str, ShapeSpec]) -> dict[str, Any]:
        return {
            **super().from_config(cfg),
            "num_classes": 1,
            "box_head": OrientedBoxHead(cfg, input_shape),
            "point_head": BoundaryPointHead(cfg, input_shape),
            "point_boxes_per_image": cfg.MODEL.BOUNDARY.POINTS.BOXES_PER_IMAGE,
            "nms_threshold": cfg.MODEL.ROI_HEADS.NMS_THRESH_TEST,
        }

    def losses(
        self, features: dict[str, Tensor], proposals: list[Instances], targets: Sequence[Targets]
    ) -> tuple[dict[str, Tensor], Tensor, Tensor]:
        """L_or and L_bp.

        Returns:
            The losses; the (N, 2K, 2) points predicted for some words, with their gradient; and
            the (N,) numbers of those words, counted through the whole batch.
        """
        words = Instances.cat([Instances((0, 0), **image.words.get_fields()) for image in targets])
        frames, image_index, word_index = self._sample(proposals, targets)
        texts = (word_index >= 0).nonzero().squeeze(1)
        goals = words.gt_frames if self.box_head.oriented else boxes_to_frames(words.gt_boxes)
        logits, deltas = self.box_head(features, frames, image_index)
        box_losses = self.box_head.losses(logits, deltas, frames, texts, goals[word_index[texts]])

        shuffled = texts[torch.randperm(len(texts), device=texts.device)]
        chosen = shuffled[: self.point_boxes_per_image * len(targets)]
        boxes, word_index = (
            decode_frames(deltas.detach()[chosen], frames[chosen]),
            word_index[chosen],
        )
        points, turns = self.point_head(features, boxes, image_index[chosen])
        point_losses, points = self.point_head.losses(
            points, turns, boxes, words.gt_points[word_index], words.gt_ordered[word_index]
        )
        return box_losses | point_losses, points, word_index

    def detect(
        self, features: dict[str, Tensor], proposals: Instances, min_score: float
    ) -> tuple[Tensor, Tensor]:
        """One image's words: (N, 2K, 2) points in reading order, and (N,) scores."""
        frames = boxes_to_frames(proposals.proposal_boxes)
        logits, deltas = _in_chunks(self.box_head, features, frames)
        likely = logits.sigmoid() >= min_score
        frames, scores = decode_frames(deltas, frames)[likely], logits.sigmoid()[likely]
        points, turns = _in_chunks(self.point_head, features, frames)
        points = pick_turn(points, turns.argmax(dim=1))
        polygons = points_to_polygon(points.cpu().numpy())
        kept = polygon_nms(polygons, scores.cpu().numpy(), self.nms_threshold, of_smaller=True)
        return points[kept], scores[kept]

    @torch.no_grad()
    def _sample(
        self, proposals: list[Instances], targets: Sequence[Targets]
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Frames to train on, the image of each, and its word in the batch or -1 if it has none."""
        frames, images, matches, first_word = [], [], [], 0
        for i, (found, image) in enumerate(zip(proposals, targets, strict=True)):
            boxes = found.proposal_boxes
            if self.proposal_append_gt:
                boxes = type(boxes).cat([boxes, image.boxes_like(boxes)])
            index, labels = image.match(boxes, self.proposal_matcher)
            sampled, _ = self._sample_proposals(torch.zeros_like(index), labels, index.new_zeros(1))
            frames.append(boxes_to_frames(boxes[sampled]))
            images.append(torch.full_like(sampled, i))
            matches.append(torch.where(labels == 1, index + first_word, -1)[sampled])
            first_word += len(image.words)
        return torch.cat(frames), torch.cat(images), torch.cat(matches)


def _in_chunks(head: nn.Module, features: dict[str, Tensor], frames: Tensor) -> list[Tensor]:
    """A head's outputs for any number of one image's frames, in bounded memory."""
    outputs = [head(features, chunk) for chunk in frames.split(CHUNK)]
    return [torch.cat(parts) for parts in zip(*outputs, strict=True)]
