"""Runs a model's torch modules for the shared pipeline."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textdet2.ops.grouping import GroupingRule, Groups
from textdet2.ops.torch_grouping import group_borders
from textdet2.runtimes.networks import Networks


def batch_pixels(device: torch.device) -> int:
    """How much of a detector's input a device is best given at once."""
    return 2_500_000 if device.type == "cpu" else 20_000_000


class TorchNetworks(Networks):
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

    def group(self, images: np.ndarray, rule: GroupingRule) -> Groups:
        return self._group(self._upload(images), rule)

    def run(self, part: str, pixels: np.ndarray) -> tuple[np.ndarray, ...]:
        outputs = self._call(part, self._upload(pixels))
        return tuple(output.float().cpu().numpy() for output in outputs)

    def _upload(self, pixels: np.ndarray) -> Tensor:
        return torch.from_numpy(pixels).to(self.device).permute(0, 3, 1, 2)

    def _group(self, images: Tensor, rule: GroupingRule) -> Groups:
        labels, values = group_borders(self._call("detector", images)[0], *rule)
        return Groups(labels.cpu().numpy(), values.cpu().numpy())

    @torch.no_grad()
    def _call(self, part: str, pixels: Tensor) -> tuple[Tensor, ...]:
        with torch.autocast(self.device.type, torch.float16, enabled=self.half):
            outputs = self.parts[part](pixels)
        return outputs if isinstance(outputs, tuple) else (outputs,)
