"""What the stages ask of a runtime."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np

from textdet2.ops.grouping import GroupingRule, Groups


class Networks(Protocol):
    """A model's parts. Each takes a contiguous (N, H, W, 3) batch of uint8 RGB.

    detector: sides in multiples of 32, to BiReg's maps.
    rectifier: crops from `crop_box`, to (N, 4, 2K, 2) offsets and (N, 4) turn logits.
    recognizer: straight crops, 32 high and a multiple of 16 wide, to (N, T, classes) CTC logits
        for T evenly spaced columns.
    """

    batch_pixels: int  # how much of the detector's input is best given at once

    def __contains__(self, part: str) -> bool: ...

    def group(self, images: np.ndarray, rule: GroupingRule) -> Groups:
        """Runs the detector and groups its maps."""

    def run(self, part: str, pixels: np.ndarray) -> tuple[np.ndarray, ...]:
        """The float32 outputs of a part."""


def batches_by_size(sizes: Iterable[Iterable[int]], max_pixels: int) -> Iterator[list[int]]:
    """The indices of inputs with the same two sides, as many at a time as fit `max_pixels`."""
    members = defaultdict(list)
    for i, size in enumerate(sizes):
        members[tuple(size)].append(i)
    for (first, second), indices in members.items():
        count = max(max_pixels // (first * second), 1)
        yield from (indices[start : start + count] for start in range(0, len(indices), count))
