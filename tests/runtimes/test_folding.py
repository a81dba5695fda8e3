import io

import numpy as np
import pytest
import torch
from torch import nn

from textdet2.runtimes.folding import fold_projections
from textdet2.runtimes.openvino_core import shared_core


class Shared(nn.Sequential):
    def forward(self, x):
        hidden = self[0](x)
        return torch.cat([self[1](hidden), hidden], 1)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("build", "left"),
    [
        (lambda first: nn.Sequential(first, nn.Conv2d(8, 5, 1, bias=False)), 1),
        (lambda first: nn.Sequential(first, nn.Conv2d(8, 5, 1)), 1),
        (lambda first: nn.Sequential(first, nn.ReLU(), nn.Conv2d(8, 5, 1)), 2),
        (lambda first: nn.Sequential(first, nn.Conv2d(8, 5, 1, stride=2)), 2),
        (lambda first: nn.Sequential(first, nn.Conv2d(8, 5, 1, padding=1)), 2),
        (lambda first: nn.Sequential(first, nn.Conv2d(8, 16, 1)), 2),
        (lambda first: Shared(first, nn.Conv2d(8, 5, 1)), 2),
    ],
)
def test_only_a_plain_projection_is_folded_and_the_output_stays(build, left):
    torch.manual_seed(0)
    network, x, file = build(nn.Conv2d(3, 8, 3, padding=1)), torch.randn(2, 3, 6, 7), io.BytesIO()
    torch.onnx.export(network, (x,), file, dynamo=False)
    fold_projections(model := shared_core().read_model(file.getvalue()))
    assert [node.get_type_name() for node in model.get_ops()].count("Convolution") == left
    compiled = shared_core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    np.testing.assert_allclose(compiled(x.numpy())[0], network(x).detach(), atol=1e-5)
