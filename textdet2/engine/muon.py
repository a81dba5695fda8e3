"""Muon (Jordan et al., 2024) for convolutions and linear layers, with AdamW for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_NEWTON_SCHULZ_STEPS = 5
_ADAM_RMS = 0.2  # the usual size of an AdamW update; matching it lets both share one rate


class Muon(torch.optim.AdamW):
    """Weight matrices step along their orthogonalised momentum; vectors use AdamW.

    `torch.optim.Muon` takes neither convolution kernels nor biases, and older releases lack it.
    """

    def __init__(self, groups: Iterable[dict[str, Any]], momentum: float, **adam: Any) -> None:
        super().__init__(groups, **adam)
        self.momentum = momentum

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """Update all parameters. This clears the gradients of the matrices."""
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.ndim > 1 and weight.grad is not None:
                    self._update(weight, weight.grad, group)
                    weight.grad = None
        super().step(closure)

    def _update(self, weight: Tensor, gradient: Tensor, group: dict[str, Any]) -> None:
        state = self.state[weight]
        if not state:  # AdamW expects a step count in every state that it loads.
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
        momentum = state["momentum"].lerp_(gradient, 1 - self.momentum)
        update = orthogonalize(gradient.lerp(momentum, self.momentum).flatten(1))
        weight.mul_(1 - group["lr"] * group["weight_decay"])
        scale = _ADAM_RMS * max(update.shape) ** 0.5
        weight.add_(update.reshape(weight.shape), alpha=-group["lr"] * scale)


def orthogonalize(matrix: Tensor) -> Tensor:
    """A matrix with the same singular vectors, and singular values near one."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalize(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    x = (matrix / matrix.norm().clamp(min=1e-12)).bfloat16()
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
