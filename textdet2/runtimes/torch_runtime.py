"""Runs a model in torch, on any device."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.modeling import build_model

from textdet2.config import get_config
from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.modeling.base import TextModel
from textdet2.modeling.spotter import PipelineModel
from textdet2.modeling.weights import load_checkpoint_file
from textdet2.pipeline.pipeline import Pipeline
from textdet2.pipeline.settings import Options


class WholeImageSpotter:
    """The `Spotter` of a model whose reader works on its detector's features, not on crops."""

    def __init__(self, model: TextModel) -> None:
        self.model = model
        self.charset = model.charset

    @torch.no_grad()
    def spot(self, image: np.ndarray, options: Options) -> list[Word]:
        return self.model.spot(image, options)

    def detect(self, image: np.ndarray, options: Options) -> list[Word]:
        return self.model.detect(image, options)

    def read(
        self, image: np.ndarray, polygons: Sequence[np.ndarray], options: Options
    ) -> list[Word]:
        raise self._refusal()

    def recognize(self, crops: Sequence[np.ndarray], options: Options) -> list[Word]:
        raise self._refusal()

    def _refusal(self) -> InputError:
        return InputError(
            f"a {type(self.model).__name__} reads only the words that it finds itself"
        )


def load_model(cfg: CfgNode) -> TextModel:
    """Builds a config's model for inference, with the weights of MODEL.FILE or MODEL.WEIGHTS."""
    model = build_model(cfg).eval()
    if path := cfg.MODEL.WEIGHTS:
        checkpoint = load_checkpoint_file(path)
        try:
            model.load_state_dict(checkpoint.get("model", checkpoint))
        except (RuntimeError, AttributeError):
            raise InputError(f"checkpoint {path} does not fit the config's model") from None
    model.check_weights()
    return model


def open_torch_model(
    path: Path, device: str, threads: int | None, exact: bool
) -> Pipeline | WholeImageSpotter:
    if threads is not None:
        torch.set_num_threads(threads)
    model = load_model(get_config(path, ["MODEL.DEVICE", repr(device)]))
    if isinstance(model, PipelineModel):
        return model.pipeline(half=model.device.type == "cuda" and not exact)
    return WholeImageSpotter(model)
