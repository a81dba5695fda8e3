"""Opens a model in the runtime that suits it."""

import os
from collections.abc import Sequence
from typing import Literal, Protocol, get_args

import numpy as np

import textdet2
from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import read_info
from textdet2.pipeline.pipeline import Pipeline
from textdet2.pipeline.settings import Options, Settings
from textdet2.runtimes.cache import cached_export
from textdet2.runtimes.exported import EXPORTABLE, ExportedModel
from textdet2.text.charset import Charset

Runtime = Literal["auto", "openvino-fp32", "torch"]


class Spotter(Protocol):
    """What `Reader` needs of a model. `Pipeline` documents the methods."""

    @property
    def charset(self) -> Charset: ...

    def spot(self, image: np.ndarray, options: Options) -> list[Word]: ...

    def detect(self, image: np.ndarray, options: Options) -> list[Word]: ...

    def read(
        self, image: np.ndarray, polygons: Sequence[np.ndarray], options: Options
    ) -> list[Word]: ...

    def recognize(self, crops: Sequence[np.ndarray], options: Options) -> list[Word]: ...


def open_model(
    model: str | os.PathLike[str], device: str, threads: int | None, runtime: Runtime
) -> Spotter:
    """Uses OpenVINO wherever the model exports and the device is the CPU, and torch otherwise."""
    if runtime not in get_args(Runtime):
        raise InputError(f"runtime must be one of {', '.join(get_args(Runtime))}, not {runtime!r}")
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    path = find_model(model)
    exact = runtime != "auto"
    wants_torch = runtime == "torch" or device != "cpu"
    if path.is_dir():
        if wants_torch:
            raise InputError(f"the exported model {path} runs only with OpenVINO on the CPU")
        exported = ExportedModel.load(path)
    elif wants_torch or read_info(path).architecture not in EXPORTABLE:
        textdet2.register()
        from textdet2.runtimes.torch_runtime import open_torch_model

        return open_torch_model(path, device, threads, exact)
    else:
        exported = cached_export(path)
    from textdet2.runtimes.openvino import OpenVINONetworks

    networks = OpenVINONetworks(exported.graphs, threads, exact)
    return Pipeline(networks, Settings.from_config(exported.info.config), exported.info.charset)
