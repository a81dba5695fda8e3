"""Detectron2's two region proposal networks, adapted to text."""

import warnings
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from detectron2.layers import ShapeSpec
from detectron2.modeling import PROPOSAL_GENERATOR_REGISTRY
from detectron2.modeling.proposal_generator.rpn import RPN
from detectron2.modeling.proposal_generator.rrpn import RRPN
from detectron2.structures import Boxes, Instances, RotatedBoxes
from torch import Tensor, nn

from textdet2.modeling.boundary.frames import nearest_form
from textdet2.modeling.boundary.targets import Targets


@PROPOSAL_GENERATOR_REGISTRY.register()
class BoundaryRPN(RPN):
    """The paper's horizontal RPN.

    Unlike its base, it takes `Targets`, leaves out anchors on don't-care regions, decodes in
    float32 under autocast, and at test time keeps the proposals above `min_objectness`.
    """

    @configurable
    def __init__(self, *, min_objectness: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.min_logit = torch.tensor(min_objectness).logit().item()
        self.rpn_head.register_forward_hook(_to_float32)
        # Detectron2's anchor generator would print this on every user's first image.
        warnings.filterwarnings("ignore", "torch.meshgrid: in an upcoming release")

    @classmethod
    def from_config(cls, cfg: CfgNode, input_shape: dict[str, ShapeSpec]) -> dict[str, Any]:
        arguments = super().from_config(cfg, input_shape)
        return {**arguments, "min_objectness": cfg.MODEL.BOUNDARY.MIN_OBJECTNESS}

    @torch.no_grad()
    def label_and_sample_anchors(
        self, anchors: list[Boxes], gt_instances: list[Targets]
    ) -> tuple[list[Tensor], list[Tensor]]:
        """Return, for each image, the anchors' sampled labels and the boxes they should become."""
        boxes = type(anchors[0]).cat(anchors)
        all_labels, all_goals = [], []
        for targets in gt_instances:
            index, labels = targets.match(boxes, self.anchor_matcher)
            goals = (targets.boxes_like(boxes)[index] if len(targets.words) else boxes).tensor
            if isinstance(boxes, RotatedBoxes):
                goals = nearest_form(goals, boxes.tensor[:, 4])
            all_labels.append(self._subsample_labels(labels))
            all_goals.append(goals)
        return all_labels, all_goals

    def predict_proposals(
        self,
        anchors: list[Boxes],
        pred_objectness_logits: list[Tensor],
        pred_anchor_deltas: list[Tensor],
        image_sizes: list[tuple[int, int]],
    ) -> list[Instances]:
        """Decode the proposals. At test time their number follows the amount of text."""
        outputs = [*pred_objectness_logits, *pred_anchor_deltas]
        if not torch.stack([output.detach().sum() for output in outputs]).isfinite().all():
            raise FloatingPointError("The RPN's output is not finite: training has diverged.")
        levels = anchors, pred_objectness_logits, pred_anchor_deltas
        if self.training:
            return super().predict_proposals(*levels, image_sizes)
        likely = zip(*map(self._likely, *levels), strict=True)
        proposals = super().predict_proposals(*likely, image_sizes)
        return [found[found.objectness_logits > self.min_logit] for found in proposals]

    def _likely(
        self, anchors: Boxes, logits: Tensor, deltas: Tensor
    ) -> tuple[Boxes, Tensor, Tensor]:
        """A level's anchors that pass in any image, and their outputs."""
        kept = (logits > self.min_logit).any(dim=0)
        kept[0] = True  # Detectron2 cannot decode an empty level.
        return anchors[kept], logits[:, kept], deltas[:, kept]


@PROPOSAL_GENERATOR_REGISTRY.register()
class BoundaryRRPN(BoundaryRPN, RRPN):
    """Detectron2's rotated RPN, with the same changes."""


def _to_float32(
    _head: nn.Module, _inputs: object, outputs: tuple[list[Tensor], ...]
) -> tuple[list[Tensor], ...]:
    return tuple([level.float() for level in output] for output in outputs)
