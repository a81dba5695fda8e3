"""Runs a model's torch modules for the shared pipeline."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textdet2.ops.grouping import GroupingRule, Groups
from textdet2.ops.torch_grouping import group_borders


def batch_pixels(device: torch.device) -> int:
    """How much of a detector's input a device is best given at once."""
    return 2_500_000 if device.type == "cpu" else 20_000_000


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
        self.device, self.batch_pixels = device, batch_pixels(device)

    def __contains__(self, part: str) -> bool:
        return part in self.parts

    @torch.no_grad()
    def group(self, images: np.ndarray, rule: GroupingRule) -> Groups:
        labels, values = group_borders(self._call("detector", images), *rule)
        return Groups(labels.cpu().numpy(), values.cpu().numpy())

    @torch.no_grad()
    def run(self, part: str, pixels: np.ndarray) -> tuple[np.ndarray, ...]:
        outputs = self._call(part, pixels)
        outputs = outputs if isinstance(outputs, tuple) else (outputs,)
        return tuple(output.float().cpu().numpy() for output in outputs)

    def _call(self, part: str, pixels: np.ndarray) -> Any:
        with torch.autocast(self.device.type, torch.float16, enabled=self.half):
            return self.parts[part](torch.from_numpy(pixels).to(self.device).permute(0, 3, 1, 2))
