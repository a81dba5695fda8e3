"""Lets a torch model predict through OpenVINO, for as long as it is exactly a model file's."""

import json
import logging
import threading
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode
from torch import nn

from textdet2.config import get_config, stored_config
from textdet2.errors import InputError, MissingDependencyError
from textdet2.model_zoo import MODELS, find_model
from textdet2.modeling.exporting import export_source
from textdet2.modeling.weights import read_state
from textdet2.runtimes.cache import cached_export
from textdet2.runtimes.cores import usable_cores
from textdet2.runtimes.names import check_runtime
from textdet2.runtimes.networks import Networks
from textdet2.runtimes.openmp import without_openmp

_KNOWN_PACKAGES = {"torch", "timm", "detectron2", "textdet2"}  # whose modules are known to export
_LOCK = threading.Lock()  # The exporter's state is the whole process's.

logger = logging.getLogger(__name__)


class Shortcut:
    """The export of the file that a model's settings came from, where it can stand in for it.

    It cannot once the model's keys, weights or modules differ, or a hook waits on a module.
    """

    def __init__(self, cfg: CfgNode) -> None:
        self._runtime, self._architecture = check_runtime(cfg.MODEL.RUNTIME), _architecture(cfg)
        source = cfg.MODEL.SETTINGS_FROM
        self._file = find_model(source) if source in MODELS else Path(source).absolute()
        self._as_built: list[tuple[nn.Module, dict[str, Any]]] = []
        self._fingerprint: list[float] = []
        self._networks: Networks | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_fingerprint": [], "_networks": None}

    def watch(self, model: nn.Module) -> None:
        """Notes the modules of a model that has just been built."""
        packages = {type(module).__module__.partition(".")[0] for module in model.modules()}
        is_file = self._file.suffix == ".safetensors"
        if is_file and self._runtime != "torch" and packages <= _KNOWN_PACKAGES:
            self._as_built = _structure(model)

    def networks(self, model: Any) -> Networks | None:
        """Those that compute what a `TextModel` would; None if there are none."""
        if not self._as_built or model.device.type != "cpu":
            return None
        modules = [module for module, _ in self._as_built]
        if _structure(model) != self._as_built or _is_intercepted(model, modules):
            return None
        threads = torch.get_num_threads()
        fingerprint = [threads, *_checksums([model, *modules])]
        with _LOCK:
            if fingerprint != self._fingerprint:
                self._networks = self._open(threads) if self._is_the_files(model) else None
                self._fingerprint = fingerprint
            return self._networks

    def _is_the_files(self, model: Any) -> bool:
        try:
            cfg, stored = get_config(self._file), read_state(str(self._file))
        except InputError:  # It has been moved since.
            return False
        for name in ("pixel_mean", "pixel_std"):
            stored[name] = torch.tensor(cfg.MODEL[name.upper()]).view(3, 1, 1)
        own = {**model.state_dict(), "pixel_mean": model.pixel_mean, "pixel_std": model.pixel_std}
        return _architecture(cfg) == self._architecture and all(
            name in stored and torch.equal(tensor, stored[name].to(tensor.dtype))
            for name, tensor in own.items()
        )

    def _open(self, threads: int) -> Networks | None:
        from textdet2.runtimes.openvino import OpenVINONetworks

        try:
            with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
                exported = cached_export(self._file, partial(export_source, self._file))
        except MissingDependencyError:
            logger.warning("predictions would be faster with the package onnx installed")
            return None
        threads, exact = min(threads, usable_cores()), self._runtime != "auto"
        return OpenVINONetworks(exported.graphs, threads, exact, exported.info.ranges)


def _architecture(cfg: CfgNode) -> str:
    keys = {key: value for key, value in stored_config(cfg).items() if key.startswith("MODEL.")}
    return json.dumps(keys, sort_keys=True, default=repr)


def _structure(model: nn.Module) -> list[tuple[nn.Module, dict[str, Any]]]:
    """Each submodule, with the names of its public attributes and the values of the plain ones."""
    return [
        (
            module,
            {
                name: value if isinstance(value, int | float | str | tuple) else None
                for name, value in vars(module).items()
                if name[0] != "_" and name != "training"
            },
        )
        for module in islice(model.modules(), 1, None)
    ]


def _is_intercepted(model: nn.Module, modules: list[nn.Module]) -> bool:
    """Whether a hook, a replaced method or a module in training mode needs the torch code run."""
    everywhere = nn.modules.module
    return (
        bool(everywhere._global_forward_hooks or everywhere._global_forward_pre_hooks)
        or any(m._forward_hooks or m._forward_pre_hooks or m.training for m in modules)
        or any(callable(getattr(type(model), name, None)) for name in vars(model))
    )


@without_openmp()
def _checksums(modules: list[nn.Module]) -> list[float]:
    """Taken from the values, since a change through `.data` leaves no other trace."""
    held = (t for m in modules for t in (*m._parameters.values(), *m._buffers.values()))
    arrays = [t.detach().float().numpy().ravel("K") for t in held if t is not None]
    weights = _random_weights(max(map(len, arrays)))
    return [float(array @ weights[: len(array)]) for array in arrays]


@lru_cache(maxsize=1)
def _random_weights(count: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal(count, np.float32)
