"""What the pipeline asks of a runtime."""

from typing import Protocol

import numpy as np

from textdet2.ops.grouping import GroupingRule, Groups


class Networks(Protocol):
    """A model's parts. Each takes a contiguous (N, H, W, 3) batch of uint8 RGB.

    detector: sides in multiples of 32, to BiReg's maps.
    rectifier: crops from `crop_box`, to (N, 4, 2K, 2) offsets and (N, 4) turn logits.
    reader: straight crops, 32 high and a multiple of 4 wide, to (N, W / 4, classes) logits.
    """

    def __contains__(self, part: str) -> bool: ...

    def group(self, images: np.ndarray, rule: GroupingRule) -> Groups:
        """Runs the detector and groups its maps."""

    def run(self, part: str, crops: np.ndarray) -> tuple[np.ndarray, ...]:
        """The float32 outputs of the rectifier or the reader."""
