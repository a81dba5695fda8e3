"""Which model runs where: all that another process needs to build the same pipeline."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import textdet2
from textdet2.errors import InputError
from textdet2.model_zoo import DEFAULT_MODEL, find_model
from textdet2.model_zoo.file import read_info
from textdet2.pipeline import Pipeline
from textdet2.runtimes.cache import cached_export
from textdet2.runtimes.exported import ExportedModel
from textdet2.runtimes.names import Runtime, check_runtime
from textdet2.stages.ppocr import PPOCRRecognizer
from textdet2.stages.settings import Settings


@dataclass(frozen=True)
class PipelineSpec:
    """`Reader` explains the fields."""

    model: str | os.PathLike[str] = DEFAULT_MODEL
    device: str = "cpu"
    threads: int | None = None
    runtime: Runtime = "auto"
    recognizer: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        check_runtime(self.runtime)
        if self.threads is not None and self.threads < 1:
            raise InputError(f"threads must be at least 1, not {self.threads}")

    @property
    def uses_torch(self) -> bool:
        """OpenVINO runs every model that exports, if the device is the CPU."""
        path = find_model(self.model)
        is_asked = self.runtime == "torch" or self.device != "cpu"
        if path.is_dir() and is_asked:
            raise InputError(f"the exported model {path} runs only with OpenVINO on the CPU")
        return is_asked or not (path.is_dir() or read_info(path).parts)

    def build(self) -> Pipeline:
        exact = self.runtime != "auto"
        if self.recognizer is None:
            return self._build_model(exact)
        from textdet2.runtimes.openvino import OpenVINONetworks
        from textdet2.runtimes.ppocr import PPOCRModel

        model = PPOCRModel.load(self.recognizer)
        networks = OpenVINONetworks({"recognizer": model.graph}, self.threads, exact)
        recognizer = PPOCRRecognizer(networks, model.height, model.entries)
        return self._build_model(exact).with_recognizer(recognizer)

    def _build_model(self, exact: bool) -> Pipeline:
        path = find_model(self.model)
        if self.uses_torch:
            return self._build_in_torch(path, exact)
        from textdet2.runtimes.openvino import OpenVINONetworks

        exported = (
            ExportedModel.load(path)
            if path.is_dir()
            else cached_export(path, partial(export, path))
        )
        networks = OpenVINONetworks(exported.graphs, self.threads, exact, exported.info.ranges)
        settings = Settings.from_config(exported.info.config)
        return Pipeline.from_networks(networks, settings, exported.info.charset)

    def _build_in_torch(self, path: Path, exact: bool) -> Pipeline:
        cfg = textdet2.get_config(path, ["MODEL.DEVICE", repr(self.device)])
        import torch

        from textdet2.modeling.weights import load_model

        if self.threads is not None:
            torch.set_num_threads(self.threads)
        model = load_model(cfg)
        return model.pipeline(half=model.device.type == "cuda" and not exact)


def export(source: str | os.PathLike[str], checkpoint: Path | None = None) -> ExportedModel:
    """The graphs of a model, given as `get_config` takes it, with the weights of any checkpoint."""
    textdet2.register()
    from textdet2.modeling.exporting import export_source

    return export_source(source, checkpoint)
