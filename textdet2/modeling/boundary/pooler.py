"""RotatedRoIAlign and ArbitraryRoIAlign over a feature pyramid."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from detectron2.layers import ShapeSpec
from torch import Tensor

from textdet2.errors import InputError
from textdet2.modeling.layers import align_regions, sort_into_groups

CHUNK = 256  # regions cropped at once in inference
_NUM_LEVELS = 4


class PointPooler:
    """Crops the region inside boundary points from the level that suits its height.

    With a box's four corners as the points, the spline is affine and this is RotatedRoIAlign.
    Detectron2's pooler cannot stand in: it fails on crops that are not square, and it picks the
    level by area, which leaves a long line of text one or two cells high.
    """

    def __init__(
        self, input_shape: dict[str, ShapeSpec], in_features: Sequence[str], size: tuple[int, int]
    ) -> None:
        """
        Args:
            input_shape: the backbone's outputs.
            in_features: levels of doubling stride. Up to four, coarser ones are made by averaging.
            size: height and width of a crop.
        """
        strides = [input_shape[name].stride for name in in_features]
        if strides != [strides[0] * 2**i for i in range(len(strides))]:
            raise InputError(f"the strides of {', '.join(in_features)} must double: {strides}")
        self.in_features, self.size, self.stride = in_features, size, strides[0]
        self.num_levels = max(len(in_features), _NUM_LEVELS)
        self.channels: int = input_shape[in_features[0]].channels

    def levels(self, points: Tensor) -> Tensor:
        """For each region, the level on which the crop's rows are about one cell apart."""
        cells = word_heights(points.detach()) / (self.size[0] * self.stride)
        return cells.log2().round().nan_to_num().clamp(0, self.num_levels - 1).long()

    def __call__(
        self, features: dict[str, Tensor], points: Tensor, image_index: Tensor | None = None
    ) -> Tensor:
        """(N, C, height, width) crops for (N, 2K, 2) points, differentiable in both inputs.

        `image_index` gives each region's image; by default all are in the first.
        """
        maps = [features[name] for name in self.in_features]
        images = len(maps[0])
        groups = self.levels(points) * images + (0 if image_index is None else image_index)
        order, counts = sort_into_groups(groups, self.num_levels * images)
        by_group, crops = points[order].split(counts), []
        for level in sorted({i // images for i, count in enumerate(counts) if count}) or [0]:
            while len(maps) <= level:
                maps.append(F.avg_pool2d(maps[-1], 2, ceil_mode=True))
            scale = 1 / (self.stride * 2**level)
            for image, own in zip(maps[level], by_group[level * images :][:images], strict=True):
                crops.append(align_regions(image, own, self.size, scale).permute(0, 2, 3, 1))
        return torch.cat(crops).index_select(0, order.argsort()).permute(0, 3, 1, 2)


def word_heights(points: Tensor) -> Tensor:
    """The mean distance between the two sides of (N, 2K, 2) boundary points."""
    top, bottom = points.chunk(2, dim=1)
    return (bottom - top).norm(dim=2).mean(dim=1)
