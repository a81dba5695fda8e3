"""Keeps a detector from forgetting, by holding it to an earlier one's maps."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from textdet2.modeling.weights import load_frozen

_FAINT = 0.03  # Below this probability, in both networks, a cell is plain background.
_OFFSET_WEIGHT = 0.1


class MapTeacher:
    """The detector of a model file, which is opened when it is first needed."""

    def __init__(self, file: str, weight: float) -> None:
        self._file, self._weight = file, weight

    def __call__(self, maps: Tensor, stack: dict[str, Any]) -> Tensor:
        """The loss on the rehearsed images, for each cell that either network takes for text."""
        rows = stack.get("images_rehearsed", torch.zeros(0)).nonzero()[:, 0]
        if not len(rows):
            return 0 * maps.float().sum()
        with torch.no_grad():
            taught = self._model.to(maps.device).predict_maps(stack["images"][rows]).float()
        own, probs = maps[rows].float(), taught[:, :2].sigmoid()
        divergence = _entropy(own[:, :2], probs) - _entropy(taught[:, :2], probs)
        offset = F.smooth_l1_loss(own[:, 2:4], taught[:, 2:4], reduction="none").sum(1)
        counts = torch.maximum(probs[:, 0], own[:, 0].detach().sigmoid()) > _FAINT
        total = ((divergence + _OFFSET_WEIGHT * probs[:, 0] * offset) * counts).sum()
        return self._weight * len(rows) / len(maps) * total / counts.sum().clamp(min=1)

    @cached_property
    def _model(self) -> Any:
        return load_frozen(self._file, "BiReg")


def _entropy(logits: Tensor, probs: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, probs, reduction="none").sum(1)
