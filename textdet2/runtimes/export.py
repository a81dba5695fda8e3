"""Exports a model's networks to ONNX."""

import io
import warnings
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from textdet2.errors import InputError, MissingDependencyError
from textdet2.geometry.crops import BOX_CROP_SIZE
from textdet2.model_zoo.file import ModelInfo
from textdet2.runtimes.exported import ExportedModel

OPSET = 17


class _Signature(NamedTuple):
    """A graph's example input size, and the free axes of its input and of each named output."""

    size: tuple[int, int]
    pixels: dict[int, str]
    outputs: dict[str, dict[int, str]]


_BATCH = {0: "batch"}
_SIGNATURES = {
    "detector": _Signature(
        (64, 96), {**_BATCH, 1: "height", 2: "width"}, {"maps": {**_BATCH, 2: "rows", 3: "columns"}}
    ),
    "rectifier": _Signature(BOX_CROP_SIZE, _BATCH, {"offsets": _BATCH, "turns": _BATCH}),
    "recognizer": _Signature(
        (32, 128), {**_BATCH, 2: "width"}, {"logits": {**_BATCH, 1: "columns"}}
    ),
}


class _Graph(nn.Module):
    """One part of a model, taking (N, H, W, 3) uint8 pixels."""

    def __init__(self, model: nn.Module, part: Callable[[Tensor], Any]) -> None:
        super().__init__()
        self.model = model  # so that the tracer sees the part's tensors as weights
        self.part = part

    def forward(self, pixels: Tensor) -> Any:
        return self.part(pixels.permute(0, 3, 1, 2).float())


def export_model(model: Any, info: ModelInfo) -> ExportedModel:
    """Traces each network of a `TextModel` on the CPU, with free batch and image sizes."""
    if not (networks := model.networks()):
        raise InputError(f"{info.architecture} does not export: its parts do not each take pixels")
    if find_spec("onnx") is None:
        raise MissingDependencyError(["onnx"])
    graphs = {
        name: _trace(_Graph(model, part), _SIGNATURES[name]) for name, part in networks.items()
    }
    return ExportedModel(info, dict(graphs))


def _trace(graph: _Graph, signature: _Signature) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad(), torch.autocast("cpu", enabled=False):
        # The TorchScript exporter is deprecated, but several times faster than its successor,
        # and a model's first use waits for it.
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.filterwarnings("ignore", category=torch.jit.TracerWarning, module="detectron2")
        torch.onnx.export(
            graph.eval(),
            (torch.zeros((2, *signature.size, 3), dtype=torch.uint8),),
            buffer,  # type: ignore[arg-type]
            input_names=["pixels"],
            output_names=list(signature.outputs),
            dynamic_axes={"pixels": signature.pixels, **signature.outputs},
            opset_version=OPSET,
            dynamo=False,
        )
    return buffer.getvalue()
