"""Registers border grouping as `torch.ops.textdet2.group_borders`."""

import torch
from torch import Tensor

from textdet2.ops import _native, grouping
from textdet2.ops.grouping import CELL_VALUES, GroupingRule


@torch.library.custom_op("textdet2::group_borders", mutates_args=())
def group_borders(
    maps: Tensor, region_logit: float, kernel_logit: float, reach: float, min_cosine: float
) -> tuple[Tensor, Tensor]:
    """The fields of `Groups`, on the device of the maps, for the fields of a `GroupingRule`.

    CUDA maps stay on their device if the package was built with `nvcc`.
    """
    rule = GroupingRule(region_logit, kernel_logit, reach, min_cosine)
    maps = maps.detach().float().contiguous()
    if not (maps.is_cuda and hasattr(_native, "group_cuda")):
        groups = grouping.group_borders(maps.cpu().numpy(), rule)
        labels, values = (torch.from_numpy(array).to(maps.device) for array in groups)
        return labels, values
    shape = grouping.grid_shape(maps.shape, rule)
    labels, values = _empty_groups(maps)
    parents = torch.empty_like(labels)
    addresses = [tensor.data_ptr() for tensor in (maps, parents, labels, values)]
    with torch.cuda.device(maps.device):
        stream = torch.cuda.current_stream().cuda_stream
        _native.group_cuda(addresses, shape, rule, maps.device.index, stream)
    return labels, values


def _empty_groups(maps: Tensor, *_rule: float) -> tuple[Tensor, Tensor]:
    shape = (maps.shape[0], *maps.shape[2:])
    labels = maps.new_empty(shape, dtype=torch.int32)
    return labels, maps.new_empty((*shape, CELL_VALUES), dtype=torch.float32)


group_borders.register_fake(_empty_groups)
