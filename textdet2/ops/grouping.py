"""Groups the cells of BiReg's maps into words (section 3.3 and equation 4)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textdet2.ops import _native

NUM_MAPS = 6  # region logit, kernel logit, offset x and y, direction x and y
CELL_VALUES = 3


class GroupingRule(NamedTuple):
    """Which cells make a word.

    Attributes:
        region_logit: a cell is text above this.
        kernel_logit: a text cell is kernel above this, and border otherwise.
        reach: gamma. A border cell joins a kernel cell that is nearer than this many cells...
        min_cosine: epsilon. ...and inside this cone around its predicted direction.
    """

    region_logit: float = 0.0
    kernel_logit: float = 0.0
    reach: float = 3.0
    min_cosine: float = math.cos(math.radians(25))


class Groups(NamedTuple):
    """The cells of a batch of maps, by word.

    Attributes:
        labels: (N, H, W) int32. On a 4-connected kernel, one more than the raster index of its
            first cell; minus that on the border cells that joined it; zero elsewhere.
        values: (N, H, W, 3) float32. For each labelled cell, the x and y of its centre moved by
            its offset, in cells, and its kernel logit.
    """

    labels: np.ndarray
    values: np.ndarray


def group_borders(maps: np.ndarray, rule: GroupingRule) -> Groups:
    """Groups (N, 6, H, W) maps. Other threads run meanwhile."""
    shape = grid_shape(maps.shape, rule)
    maps = np.ascontiguousarray(maps, np.float32)
    parents, labels = np.empty(shape, np.int32), np.empty(shape, np.int32)
    values = np.empty((*shape, CELL_VALUES), np.float32)
    _native.group_cpu([array.ctypes.data for array in (maps, parents, labels, values)], shape, rule)
    return Groups(labels, values)


def grid_shape(maps_shape: Sequence[int], rule: GroupingRule) -> tuple[int, int, int]:
    """The (N, H, W) of some maps, after the checks that the native code relies on."""
    if len(maps_shape) != 4 or maps_shape[1] != NUM_MAPS:
        raise ValueError(f"maps must be (N, {NUM_MAPS}, H, W), not {tuple(maps_shape)}")
    batch, _, height, width = maps_shape
    if height * width >= 2**31:
        raise ValueError(f"the cells of a {height}x{width} map cannot be labelled in 32 bits")
    if not (0 <= rule.reach <= 1e6 and 0 <= rule.min_cosine <= 1):
        raise ValueError(f"reach must be 0 to 1e6 cells, and min_cosine 0 to 1: {rule}")
    return batch, height, width
