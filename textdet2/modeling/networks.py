"""Runs a model's torch modules for the shared pipeline."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textdet2.ops.grouping import GroupingRule, Groups
from textdet2.ops.torch_grouping import group_borders


class TorchNetworks:
    """The pipeline's `Networks`, in torch. The detector's maps never leave their device.

    Args:
        half: compute in float16.
    """

    def __init__(
        self, parts: dict[str, Callable[[Tensor], Any]], device: torch.device, half: bool
    ) -> None:
        self.half = half
        self.parts = parts
        self.device = device

    def __contains__(self, part: str) -> bool:
        return part in self.parts

    @torch.no_grad()
    def group(self, images: np.ndarray, rule: GroupingRule) -> Groups:
        labels, values = group_borders(self._call("detector", images), *rule)
        return Groups(labels.cpu().numpy(), values.cpu().numpy())

    @torch.no_grad()
    def run(self, part: str, crops: np.ndarray) -> tuple[np.ndarray, ...]:
        outputs = self._call(part, crops)
        outputs = outputs if isinstance(outputs, tuple) else (outputs,)
        return tuple(output.float().cpu().numpy() for output in outputs)

    def _call(self, part: str, pixels: np.ndarray) -> Any:
        with torch.autocast(self.device.type, torch.float16, enabled=self.half):
            return self.parts[part](torch.from_numpy(pixels).to(self.device).permute(0, 3, 1, 2))
