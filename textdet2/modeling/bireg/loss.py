"""BiReg's loss (equations 5 to 7). Masks stand in for indexing, so nothing waits for the device.

Shapes:
    predictions: (N, 6, H, W). Region and kernel logits, offset x and y, direction x and y.
    targets: (N, 6, H, W). The cell's class, the root of its word's area, the offset to the word's
        outline, and the unit direction to its kernel. Lengths are in cells.
"""

from inspect import signature
from typing import Any

import torch
from detectron2.config import CfgNode, configurable
from torch import Tensor
from torch.nn import functional as F

from textdet2.data.targets import BORDER, IGNORED, KERNEL
from textdet2.modeling.registry import TEXT_LOSS_REGISTRY

_MIN_NEGATIVES = 256  # So that an image without text still teaches what is not text.


@TEXT_LOSS_REGISTRY.register()
class BiRegLoss:
    """The defaults are the paper's. The arguments are the keys of LOSS.BIREG.

    Args:
        expression: "bireg" regresses from border cells. "msr" is the paper's baseline: its text
            region is the kernel, from which it regresses.
        bce_weight: adds cross-entropy to both dice terms.
        batch_ohem: mines hard negatives, and measures dice, over the batch and not by image.
        reference_size: if positive, a word's cells weigh this over the root of its area.
    """

    @configurable
    def __init__(
        self,
        *,
        expression: str = "bireg",
        kernel_weight: float = 0.5,
        offset_weight: float = 0.1,
        orientation_weight: float = 0.1,
        bce_weight: float = 0.0,
        ohem_ratio: float = 3.0,
        batch_ohem: bool = False,
        reference_size: float = 0.0,
    ) -> None:
        self.expression, self.bce_weight, self.reference_size = (
            expression,
            bce_weight,
            reference_size,
        )
        self.kernel_weight, self.offset_weight = kernel_weight, offset_weight
        self.orientation_weight = orientation_weight
        self.ohem_ratio, self.batch_ohem = ohem_ratio, batch_ohem

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        keys = {**cfg.LOSS.BIREG, "EXPRESSION": cfg.INFERENCE.EXPRESSION}
        return {name: keys[name.upper()] for name in signature(BiRegLoss).parameters}

    def __call__(self, predictions: Tensor, targets: Tensor) -> dict[str, Tensor]:
        predictions, targets = predictions.float(), targets.float()
        border, kernel = targets[:, 0] == BORDER, targets[:, 0] == KERNEL
        is_msr = self.expression == "msr"
        region, moving = (kernel, kernel) if is_msr else (border | kernel, border)
        weight = self._cell_weights(targets[:, 1], region)
        mined = self._mine(predictions[:, 0], region, known=targets[:, 0] != IGNORED)
        # The paper does not say where kernels are judged; PSENet's dice keeps to the regions.
        kernel_cells = mined if self.bce_weight or is_msr else region
        kernel_loss = self._segment(predictions[:, 1], kernel, weight * kernel_cells)
        offset = F.smooth_l1_loss(predictions[:, 2:4], targets[:, 2:4], reduction="none").sum(1)
        losses = {
            "loss_text": self._segment(predictions[:, 0], region, weight * mined),
            "loss_kernel": self.kernel_weight * kernel_loss,
            "loss_offset": self.offset_weight * _mean(offset, weight * moving),
        }
        if not is_msr:
            direction = predictions[:, 4:]
            length = (direction.square().sum(1) + 1e-6).sqrt()
            error = 1 - (direction * targets[:, 4:]).sum(1) / length
            losses["loss_orientation"] = self.orientation_weight * _mean(error, weight * border)
        return losses

    def _cell_weights(self, sizes: Tensor, region: Tensor) -> Tensor:
        if not self.reference_size:
            return torch.ones_like(sizes)
        return torch.where(region, (self.reference_size / sizes).clamp(0.25, 3), 1)

    def _rows(self, cells: Tensor) -> Tensor:
        return cells.reshape(1 if self.batch_ohem else len(cells), -1)

    def _mine(self, logits: Tensor, positive: Tensor, known: Tensor) -> Tensor:
        """The positive cells, and `ohem_ratio` times as many of the hardest negative ones."""
        negative = known & ~positive
        scores = self._rows(logits.detach().masked_fill(~negative, -torch.inf))
        count = self.ohem_ratio * self._rows(positive).sum(1, keepdim=True)
        last = count.long().clamp(min=_MIN_NEGATIVES).clamp(max=scores.shape[1]) - 1
        hard = scores >= scores.sort(descending=True).values.gather(1, last)
        return positive | (negative & hard.view_as(negative))

    def _segment(self, logits: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
        logits, truth, weight = map(self._rows, (logits, truth.float(), weight))
        probs = logits.sigmoid()
        shared = (weight * probs * truth).sum(1)
        dice = 1 - (2 * shared + 1) / ((weight * (probs * probs + truth)).sum(1) + 1)
        if not self.bce_weight:
            return dice.mean()
        entropy = F.binary_cross_entropy_with_logits(logits, truth, reduction="none")
        return dice.mean() + self.bce_weight * _mean(entropy, weight)


def _mean(values: Tensor, weight: Tensor) -> Tensor:
    return (values * weight).sum() / weight.sum().clamp(min=1)
