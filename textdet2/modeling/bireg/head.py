"""BiReg's dense head (section 3.2)."""

from typing import Any

from detectron2.config import CfgNode, configurable
from detectron2.layers import ShapeSpec
from torch import Tensor, nn
from torch.nn import functional as F

from textdet2.errors import InputError
from textdet2.modeling.layers import ConvUnit
from textdet2.modeling.registry import TEXT_HEAD_REGISTRY
from textdet2.ops.grouping import NUM_MAPS

LEVELS = ("p2", "p3", "p4", "p5")


@TEXT_HEAD_REGISTRY.register()
class BiRegHead(nn.Module):
    """Fuses the pyramid at stride 4 and predicts six maps.

    They are the region and kernel logits, the offset in cells from each cell's centre to the
    nearest outline, and the direction, not of unit length, to the nearest kernel.

    Args:
        in_channels: of each pyramid level.
        channels: of the head's own layers.
        stride: input pixels for each cell of the maps: 1, 2 or 4.
    """

    @configurable
    def __init__(self, *, in_channels: int, channels: int, stride: int) -> None:
        super().__init__()
        if stride not in (1, 2, 4):
            raise InputError(f"MODEL.BIREG.STRIDE must be 1, 2 or 4, not {stride}")
        self.stride = stride
        self.fuse = ConvUnit(len(LEVELS) * in_channels, channels, kernel=1)
        self.conv = ConvUnit(channels, channels)
        self.pred = nn.Conv2d(channels, NUM_MAPS * (4 // stride) ** 2, kernel_size=1)

    @classmethod
    def from_config(cls, cfg: CfgNode, input_shape: dict[str, ShapeSpec]) -> dict[str, Any]:
        return {
            "in_channels": input_shape[LEVELS[0]].channels,
            "channels": cfg.MODEL.BIREG.HEAD_CHANNELS,
            "stride": cfg.MODEL.BIREG.STRIDE,
        }

    def forward(self, features: dict[str, Tensor]) -> Tensor:
        """Returns (N, 6, H / stride, W / stride)."""
        # The paper upsamples, concatenates and then convolves by 1x1. Both steps are linear, so
        # convolving each level first gives the same sum for a third of the work.
        weights = self.fuse.conv.weight.chunk(len(LEVELS), dim=1)
        fused, *coarser = map(F.conv2d, (features[level] for level in LEVELS), weights)
        for i, level in enumerate(coarser, start=1):
            fused = fused + F.interpolate(level, scale_factor=2**i, mode="bilinear")
        hidden = self.conv(F.relu_(self.fuse.bn(fused)))
        return F.pixel_shuffle(self.pred(hidden), 4 // self.stride)
