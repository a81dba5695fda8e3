"""The torch runtime for a GPU: it makes its inputs on the device, and pools its transfers."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from textdet2.geometry.crops import Crop
from textdet2.geometry.views import View
from textdet2.ops.grouping import GroupingRule, Groups
from textdet2.runtimes.device_pixels import render_crops, render_views
from textdet2.runtimes.networks import BatchOutputs, crop_batches
from textdet2.runtimes.torch import TorchNetworks

_POOL = 2048  # crops at a time; it bounds the memory that a dense page takes


class DeviceNetworks(TorchNetworks):
    """Crops of all widths, from all images, go up together, and their outputs come back as one."""

    def group_views(self, views: Sequence[View], rule: GroupingRule) -> Groups:
        return self._group(render_views(views, self.device), rule)

    def run_crops(self, part: str, crops: Sequence[Crop], share: float) -> Iterator[BatchOutputs]:
        for start in range(0, len(crops), _POOL):
            pool = crops[start : start + _POOL]
            batches = list(crop_batches(pool, share * self.batch_pixels))
            inputs = render_crops([[pool[i] for i in batch] for batch in batches], self.device)
            outputs = _download([self._call(part, pixels) for pixels in inputs])
            for batch, arrays in zip(batches, outputs, strict=True):
                yield [start + i for i in batch], arrays


def _download(outputs: list[tuple[Tensor, ...]]) -> list[tuple[np.ndarray, ...]]:
    flat = [tensor.flatten() for tensors in outputs for tensor in tensors]
    pieces = iter(torch.cat(flat).cpu().float().split([*map(len, flat)]))
    return [tuple(next(pieces).view(t.shape).numpy() for t in tensors) for tensors in outputs]
