"""An exponential moving average of a model's weights."""

import copy

import torch
from torch import nn
from torch.optim.swa_utils import get_ema_multi_avg_fn


class MovingAverage[Model: nn.Module]:
    """Keeps `self.model`, a copy in evaluation mode that trails a model, statistics included."""

    def __init__(self, model: Model, decay: float) -> None:
        self.model = copy.deepcopy(model).eval().requires_grad_(False)
        self.model.load_state_dict(model.state_dict())  # A `TextModel` then agrees to predict.
        self._decay = decay
        self._averaged, self._live = _float_state(self.model), _float_state(model)

    def update(self, iteration: int) -> None:
        """The decay starts low, so that a short run is not dominated by its initial weights."""
        decay = min(self._decay, (1 + iteration) / (10 + iteration))
        get_ema_multi_avg_fn(decay)(self._averaged, self._live, None)


def _float_state(model: nn.Module) -> list[torch.Tensor]:
    tensors = (*model.parameters(), *model.buffers())
    return [tensor for tensor in tensors if tensor.dtype == torch.float32]
