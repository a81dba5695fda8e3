"""Boundary's point detection network, on a crop of the image instead of pooled features."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from detectron2.config import CfgNode, configurable
from torch import Tensor, nn
from torch.nn import functional as F

from textdet2.geometry.crops import BOX_CROP_SIZE
from textdet2.geometry.points import NUM_TURNS
from textdet2.modeling.layers import ConvUnit, ResidualBlock, normalize_crops
from textdet2.modeling.registry import RECTIFIER_REGISTRY


@RECTIFIER_REGISTRY.register()
class ConvRectifier(nn.Module):
    """Finds which way the word in a box reads, and its boundary points for each of the ways.

    Args:
        num_points: K, on each side of the word.
        channels: of the stages, each of which halves the crop.
        hidden: the width of the linear layer.
    """

    @configurable
    def __init__(self, *, num_points: int, channels: Sequence[int], hidden: int) -> None:
        super().__init__()
        self.num_points = num_points
        self.body = nn.Sequential(ConvUnit(3, channels[0], stride=2))
        for before, after in pairwise(channels):
            self.body.append(ConvUnit(before, after, stride=2)).append(ResidualBlock(after))
        rows, columns = (side >> len(channels) for side in BOX_CROP_SIZE)
        self.fc = nn.Linear(channels[-1] * rows * columns, hidden)
        self.points = nn.Linear(hidden, NUM_TURNS * 2 * num_points * 2)
        self.turn = nn.Linear(hidden, NUM_TURNS)
        nn.init.zeros_(self.points.weight)  # start from the default points
        nn.init.zeros_(self.points.bias)

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        return {
            "num_points": cfg.MODEL.RECTIFIER.NUM_POINTS,
            "channels": cfg.MODEL.RECTIFIER.CHANNELS,
            "hidden": cfg.MODEL.RECTIFIER.HIDDEN,
        }

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        """Takes (N, 3, 64, 128) RGB from `box_crop` to (N, 4, 2K, 2) offsets and (N, 4) logits."""
        hidden = F.relu_(self.fc(self.body(normalize_crops(crops)).flatten(1)))
        return self.points(hidden).reshape(-1, NUM_TURNS, 2 * self.num_points, 2), self.turn(hidden)
