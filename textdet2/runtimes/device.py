"""The torch runtime for a GPU: it makes its inputs on the device, and pools its transfers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from textdet2.geometry.crops import Crop
from textdet2.geometry.views import View
from textdet2.ops.grouping import GroupingRule, Groups
from textdet2.runtimes.device_pixels import render_crops, render_views
from textdet2.runtimes.networks import BatchOutputs, crop_batches
from textdet2.runtimes.torch import TorchNetworks

# A pool is full at this many pixels of crops, each of which takes some 150 bytes while it is made.
_POOL_PIXELS = 3_000_000
_WINDOW_COST = 0.02  # of a pixel that a crop is cut from, against one of its own


class DeviceNetworks(TorchNetworks):
    """Crops of all widths, from all images, go up together, and their outputs come back as one."""

    def group_views(self, views: Sequence[View], rule: GroupingRule) -> Groups:
        return self._group(render_views(views, self.device), rule)

    def run_crops(self, part: str, crops: Sequence[Crop], share: float) -> Iterator[BatchOutputs]:
        pool_of = np.cumsum([*map(_cost, crops)]) // _POOL_PIXELS
        starts = np.unique(pool_of, return_index=True)[1].tolist()
        for start, end in pairwise([*starts, len(crops)]):
            pool = crops[start:end]
            batches = list(crop_batches(pool, share * self.batch_pixels))
            inputs = render_crops([[pool[i] for i in batch] for batch in batches], self.device)
            outputs = _download([self._call(part, pixels) for pixels in inputs])
            for batch, arrays in zip(batches, outputs, strict=True):
                yield [start + i for i in batch], arrays


def _cost(crop: Crop) -> float:
    return crop.height * crop.width + _WINDOW_COST * float(np.ptp(crop.points, axis=0).prod())


def _download(outputs: list[tuple[Tensor, ...]]) -> list[tuple[np.ndarray, ...]]:
    flat = [tensor.flatten() for tensors in outputs for tensor in tensors]
    pieces = iter(torch.cat(flat).cpu().float().split([*map(len, flat)]))
    return [tuple(next(pieces).view(t.shape).numpy() for t in tensors) for tensors in outputs]
