"""The boundary point detection network, BPDN (equations 1 to 3 and 8)."""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from detectron2.config import CfgNode, configurable
from detectron2.layers import ShapeSpec
from torch import Tensor, nn

from textdet2.geometry.points import NUM_TURNS, decode_points, encode_points
from textdet2.modeling.boundary.frames import frame_corners
from textdet2.modeling.boundary.pooler import PointPooler
from textdet2.modeling.layers import ConvUnit

_OFFSET_SCALE = 0.1  # offsets are small, and the linear layer learns best with outputs near one


class BoundaryPointHead(nn.Module):
    """Predicts 2K points as offsets from a box's default points, and the way the word reads.

    The paper takes the box's long side as the word's, which fails for "I" and leaves the half
    turn open. So the linear layer gives one set of offsets for a word along u, one for a word
    along v, and logits for the four turns. A half turn only reverses the order of the points.
    """

    @configurable
    def __init__(
        self,
        *,
        pooler: PointPooler,
        k: int,
        conv_dim: int,
        conv_strides: Sequence[int],
        context: tuple[float, float],
        beta: float,
        loss_weight: float,
    ) -> None:
        super().__init__()
        self.pooler, self.k, self.context = pooler, k, context
        self.beta, self.loss_weight = beta, loss_weight
        channels, (height, width) = pooler.channels, pooler.size
        self.convs = nn.Sequential()
        for stride in conv_strides:
            self.convs.append(ConvUnit(channels, conv_dim, stride=stride))
            channels, height, width = conv_dim, -(-height // stride), -(-width // stride)
        self.predictor = nn.Linear(channels * height * width, 2 * 4 * k + NUM_TURNS)
        nn.init.zeros_(self.predictor.bias)
        nn.init.normal_(self.predictor.weight, std=0.001)

    @classmethod
    def from_config(cls, cfg: CfgNode, input_shape: dict[str, ShapeSpec]) -> dict[str, Any]:
        node = cfg.MODEL.BOUNDARY.POINTS
        return {
            "pooler": PointPooler(input_shape, node.IN_FEATURES, node.CROP_SIZE),
            "k": cfg.MODEL.BOUNDARY.NUM_POINTS,
            "conv_dim": node.CONV_DIM,
            "conv_strides": node.CONV_STRIDES,
            "context": node.CONTEXT,
            "beta": node.SMOOTH_L1_BETA,
            "loss_weight": node.LOSS_WEIGHT,
        }

    def forward(
        self, features: dict[str, Tensor], frames: Tensor, image_index: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return (N, 4, 2K, 2) image points, one set for each turn, and (N, 4) turn logits."""
        crops = self.pooler(features, frame_corners(frames, self.context), image_index)
        output = self.predictor(self.convs(crops).flatten(1)).float()
        offsets = _OFFSET_SCALE * output[:, NUM_TURNS:].unflatten(1, (2, 2 * self.k, 2))
        points = decode_points(offsets, frames[:, None], [0, 1])
        return torch.cat([points, points.flip(2)], dim=1), output[:, :NUM_TURNS]

    def losses(
        self, points: Tensor, logits: Tensor, frames: Tensor, goals: Tensor, ordered: Tensor
    ) -> tuple[dict[str, Tensor], Tensor]:
        """Return the two terms of L_bp, and the (N, 2K, 2) points predicted for the true turn.

        Args:
            points, logits: the head's output for `frames`.
            goals: (N, 2K, 2) labelled points.
            ordered: (N,) whether their reading direction is known. If not, only its axis counts.
        """
        turn = nearest_turn(goals, frames)
        chosen = pick_turn(points, turn)
        offsets, wanted = encode_points(chosen, frames, turn), encode_points(goals, frames, turn)
        error = F.smooth_l1_loss(offsets, wanted, reduction="sum", beta=self.beta)
        log_probs = logits.log_softmax(dim=1)
        exact = pick_turn(log_probs, turn)
        either = torch.logaddexp(exact, pick_turn(log_probs, (turn + 2) % NUM_TURNS))
        count = max(len(frames), 1)
        losses = {
            "loss_points": self.loss_weight * error / (2 * self.k * count),
            "loss_turn": -torch.where(ordered, exact, either).sum() / count,
        }
        return losses, chosen


def nearest_turn(points: Tensor, frames: Tensor) -> Tensor:
    """The turn whose default points lie nearest to each word's."""
    distances = [
        encode_points(points, frames, turn).norm(dim=2).sum(dim=1) for turn in range(NUM_TURNS)
    ]
    return torch.stack(distances).argmin(dim=0)


def pick_turn(per_turn: Tensor, turn: Tensor) -> Tensor:
    """From (N, 4, ...), each row's entry for its turn."""
    return per_turn[torch.arange(len(turn), device=turn.device), turn]
