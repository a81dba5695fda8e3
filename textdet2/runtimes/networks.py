"""What the stages ask of a runtime."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import numpy as np

from textdet2.geometry.crops import Crop
from textdet2.geometry.views import View
from textdet2.ops.grouping import GroupingRule, Groups

# The indices of some inputs of one size, and a network's outputs for them.
BatchOutputs = tuple[list[int], tuple[np.ndarray, ...]]


class Networks(Protocol):
    """A model's parts. Each takes a contiguous (N, H, W, 3) batch of uint8 RGB.

    detector: sides in multiples of 32, to BiReg's maps.
    rectifier: crops from `box_crop`, to (N, 4, 2K, 2) offsets and (N, 4) turn logits.
    recognizer: straight crops, 32 high and a multiple of 16 wide, to (N, T, classes) CTC logits
        for T evenly spaced columns.
    """

    batch_pixels: int  # how much of the detector's input is best given at once

    def __contains__(self, part: str) -> bool: ...

    def group(self, images: np.ndarray, rule: GroupingRule) -> Groups:
        """Runs the detector and groups its maps."""

    def run(self, part: str, pixels: np.ndarray) -> tuple[np.ndarray, ...]:
        """The float32 outputs of a part."""

    def group_views(self, views: Sequence[View], rule: GroupingRule) -> Groups:
        """`group`, for views of one padded size. A device makes their pixels for itself."""
        return self.group(np.stack([view.pixels() for view in views]), rule)

    def run_crops(self, part: str, crops: Sequence[Crop], share: float) -> Iterator[BatchOutputs]:
        """`run`, for crops of one height, in batches of that `share` of `batch_pixels`."""
        for batch in crop_batches(crops, share * self.batch_pixels):
            yield batch, self.run(part, np.stack([crops[i].pixels() for i in batch]))


def crop_batches(crops: Sequence[Crop], max_pixels: float) -> Iterator[list[int]]:
    return batches_by_size([(crop.height, crop.width) for crop in crops], int(max_pixels))


def batches_by_size(sizes: Iterable[Iterable[int]], max_pixels: int) -> Iterator[list[int]]:
    """The indices of inputs with the same two sides, as many at a time as fit `max_pixels`."""
    members = defaultdict(list)
    for i, size in enumerate(sizes):
        members[tuple(size)].append(i)
    for (first, second), indices in members.items():
        count = max(max_pixels // (first * second), 1)
        yield from (indices[start : start + count] for start in range(0, len(indices), count))
