"""The oriented rectangular box detector: the second stage of Faster R-CNN, with an angle."""

from typing import Any

import torch
import torch.nn.functional as F
from detectron2.config import CfgNode, configurable
from detectron2.layers import ShapeSpec
from detectron2.modeling import build_box_head
from torch import Tensor, nn

from textdet2.modeling.boundary.frames import (
    NUM_DELTAS,
    encode_frames,
    frame_corners,
)
from textdet2.modeling.boundary.pooler import PointPooler

# As in Faster R-CNN, the network predicts the deltas multiplied by these.
_DELTA_WEIGHTS = (10.0, 10.0, 5.0, 5.0, 2.0, 2.0)


class OrientedBoxHead(nn.Module):
    """Scores proposals as text and regresses a frame from each."""

    delta_weights: Tensor

    @configurable
    def __init__(
        self,
        *,
        pooler: PointPooler,
        body: nn.Module,
        width: int,
        context: tuple[float, float],
        oriented: bool,
        loss_weight: float,
    ) -> None:
        """
        Args:
            pooler: crops the proposals.
            body: turns a crop into `width` features.
            context: how much wider and higher than the proposal its crop is.
            oriented: if false, a box keeps the angle of its proposal.
            loss_weight: factor on the regression loss.
        """
        super().__init__()
        self.pooler, self.body = pooler, body
        self.context, self.oriented, self.loss_weight = context, oriented, loss_weight
        self.predictor = nn.Linear(width, 1 + NUM_DELTAS)
        nn.init.normal_(self.predictor.weight, std=0.001)
        nn.init.zeros_(self.predictor.bias)
        self.register_buffer("delta_weights", torch.tensor(_DELTA_WEIGHTS), persistent=False)

    @classmethod
    def from_config(cls, cfg: CfgNode, input_shape: dict[str, ShapeSpec]) -> dict[str, Any]:
        side = cfg.MODEL.ROI_BOX_HEAD.POOLER_RESOLUTION
        pooler = PointPooler(input_shape, cfg.MODEL.ROI_HEADS.IN_FEATURES, (side, side))
        body = build_box_head(cfg, ShapeSpec(channels=pooler.channels, height=side, width=side))
        return {
            "pooler": pooler,
            "body": body,
            "width": body.output_shape.channels,
            "context": cfg.MODEL.BOUNDARY.BOX.CONTEXT,
            "oriented": cfg.MODEL.BOUNDARY.ORIENTED,
            "loss_weight": cfg.MODEL.BOUNDARY.BOX.LOSS_WEIGHT,
        }

    def forward(
        self, features: dict[str, Tensor], proposals: Tensor, image_index: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return (N,) text logits and (N, 6) deltas for (N, 3, 2) proposal frames."""
        crops = self.pooler(features, frame_corners(proposals, self.context), image_index)
        output = self.predictor(self.body(crops)).float()
        deltas = output[:, 1:] / self.delta_weights
        return output[:, 0], deltas if self.oriented else F.pad(deltas[:, :4], (0, 2))

    def losses(
        self, logits: Tensor, deltas: Tensor, proposals: Tensor, texts: Tensor, goals: Tensor
    ) -> dict[str, Tensor]:
        """The two terms of L_or. `texts` numbers the proposals that are text; each has a goal."""
        count = max(len(logits), 1)
        error = (deltas[texts] - encode_frames(goals, proposals[texts])) * self.delta_weights
        is_text = torch.zeros_like(logits).index_fill_(0, texts, 1)
        entropy = F.binary_cross_entropy_with_logits(logits, is_text, reduction="sum")
        return {
            "loss_box_cls": entropy / count,
            "loss_box_reg": self.loss_weight * error.abs().sum() / count,
        }
