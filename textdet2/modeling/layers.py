"""Layers that several networks share."""

from functools import lru_cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textdet2.geometry.tps import tps_basis

Pair = int | tuple[int, int]


class ConvUnit(nn.Module):
    """Convolution, batch norm and ReLU. By default the padding keeps the size."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel: Pair = 3,
        stride: Pair = 1,
        *,
        dilation: int = 1,
        padding: Pair | None = None,
        relu: bool = True,
    ) -> None:
        super().__init__()
        if padding is None:
            rows, columns = (kernel, kernel) if isinstance(kernel, int) else kernel
            padding = (dilation * (rows // 2), dilation * (columns // 2))
        self.conv = nn.Conv2d(
            in_channels, out_channels, kernel, stride, padding, dilation, bias=False
        )
        self.bn = nn.BatchNorm2d(out_channels)
        self.relu = relu

    def forward(self, x: Tensor) -> Tensor:
        x = self.bn(self.conv(x))
        return F.relu_(x) if self.relu else x


class ResidualBlock(nn.Module):
    """Two convolutions around a shortcut. Only the first is dilated."""

    def __init__(self, channels: int, kernel: Pair = 3, dilation: int = 1) -> None:
        super().__init__()
        self.a = ConvUnit(channels, channels, kernel, dilation=dilation)
        self.b = ConvUnit(channels, channels, kernel, relu=False)
        nn.init.zeros_(self.b.bn.weight)  # each block starts as the identity

    def forward(self, x: Tensor) -> Tensor:
        return F.relu_(x + self.b(self.a(x)))


def normalize_crops(crops: Tensor) -> Tensor:
    """Brings (N, 3, H, W) pixels from 0 to 255 into -1 to 1."""
    return crops.float() / 127.5 - 1


def arbitrary_roi_align(
    features: Tensor, points: Tensor, batch_index: Tensor, size: tuple[int, int], scale: float = 1.0
) -> Tensor:
    """Boundary's ArbitraryRoIAlign: straightens curved regions by a thin-plate spline.

    It has gradients for both the features and the points, and runs in at least float32 even under
    autocast, since bfloat16 would misplace samples by whole pixels.

    Args:
        features: (N, C, H, W). Outside the map its border repeats.
        points: (R, 2K, 2) boundary points in image pixels, where pixel centres lie at halves.
        batch_index: (R,) the image of each region.
        size: the height and width of the output.
        scale: feature cells per image pixel.

    Returns:
        (R, C, height, width)
    """
    # All of an image's regions go through one grid, so that its features are never repeated.
    order, counts = sort_into_groups(batch_index.long(), len(features))
    regions = [
        align_regions(image, own, size, scale)
        for image, own in zip(features, points[order].split(counts), strict=True)
    ]
    return torch.cat(regions)[order.argsort()]


def align_regions(features: Tensor, points: Tensor, size: tuple[int, int], scale: float) -> Tensor:
    """`arbitrary_roi_align` on one image's (C, H, W) features. It never waits for the device."""
    dtype = torch.promote_types(points.dtype, torch.float32)
    channels, rows, columns = features.shape
    with torch.autocast(features.device.type, enabled=False):
        x, y = (2 * scale * points.to(dtype)).unbind(2)
        basis = _spline_basis(points.shape[1] // 2, tuple(size), dtype, points.device)
        grid = basis @ (torch.stack([x / columns, y / rows], dim=2) - 1)
        pooled = F.grid_sample(
            features[None].to(dtype), grid[None], padding_mode="border", align_corners=False
        )
    return pooled[0].transpose(0, 1).reshape(len(points), channels, *size)


def sort_into_groups(groups: Tensor, count: int) -> tuple[Tensor, list[int]]:
    """The order that sorts group numbers below `count`, and each group's size. It waits once."""
    sizes = groups.new_zeros(count).scatter_add_(0, groups, torch.ones_like(groups))
    return groups.argsort(stable=True), sizes.tolist()


@lru_cache(maxsize=64)
@torch.inference_mode(False)
def _spline_basis(
    k: int, size: tuple[int, ...], dtype: torch.dtype, device: torch.device
) -> Tensor:
    return torch.tensor(tps_basis(k, *size), dtype=dtype, device=device)
