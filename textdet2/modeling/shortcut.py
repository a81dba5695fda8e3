"""Lets a torch model predict through OpenVINO, for as long as it is exactly a model file's."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import torch
from detectron2.config import CfgNode
from torch import Tensor, nn

from textdet2.config import get_config, stored_config
from textdet2.errors import InputError
from textdet2.model_zoo import MODELS, find_model
from textdet2.modeling.exporting import export_source
from textdet2.modeling.weights import read_state
from textdet2.runtimes.cache import cached_export
from textdet2.runtimes.cores import usable_cores
from textdet2.runtimes.names import check_runtime
from textdet2.runtimes.networks import Networks
from textdet2.runtimes.openmp import without_openmp

_KNOWN_PACKAGES = {"torch", "timm", "detectron2", "textdet2"}  # whose modules are known to export


class Shortcut:
    """The export of the file that a model's settings came from, where it can stand in for it.

    It cannot once the model's keys, weights or modules differ, or a hook waits on a module.
    """

    def __init__(self, cfg: CfgNode) -> None:
        self._runtime, self._architecture = check_runtime(cfg.MODEL.RUNTIME), _architecture(cfg)
        source = cfg.MODEL.SETTINGS_FROM
        self._file = find_model(source) if source in MODELS else Path(source).absolute()
        self._modules: list[nn.Module] = []
        self._fingerprint: list[tuple[int, float]] = []
        self._networks: Networks | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_fingerprint": [], "_networks": None}

    def watch(self, model: nn.Module) -> None:
        """Notes the modules of a model that has just been built."""
        packages = {type(module).__module__.partition(".")[0] for module in model.modules()}
        is_file = self._file.suffix == ".safetensors"
        if is_file and self._runtime != "torch" and packages <= _KNOWN_PACKAGES:
            self._modules = list(model.modules())

    def networks(self, model: Any) -> Networks | None:
        """Those that compute what a `TextModel` would; None if there are none."""
        if model.device.type != "cpu" or list(model.modules()) != self._modules:
            return None
        if any(map(_is_altered, self._modules[1:])):
            return None
        if (fingerprint := _fingerprint(self._modules)) != self._fingerprint:
            self._networks = self._open() if self._is_the_files(model.state_dict()) else None
            self._fingerprint = fingerprint
        return self._networks

    def _is_the_files(self, state: dict[str, Tensor]) -> bool:
        try:
            cfg, stored = get_config(self._file), read_state(str(self._file))
        except InputError:  # It has been moved since.
            return False
        return _architecture(cfg) == self._architecture and all(
            name in stored and torch.equal(tensor, stored[name].to(tensor.dtype))
            for name, tensor in state.items()
        )

    def _open(self) -> Networks:
        from textdet2.runtimes.openvino import OpenVINONetworks

        with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
            exported = cached_export(self._file, partial(export_source, self._file))
        threads, exact = min(torch.get_num_threads(), usable_cores()), self._runtime != "auto"
        return OpenVINONetworks(exported.graphs, threads, exact, exported.info.ranges)


def _architecture(cfg: CfgNode) -> str:
    keys = {key: value for key, value in stored_config(cfg).items() if key.startswith("MODEL.")}
    return json.dumps(keys, sort_keys=True, default=repr)


def _is_altered(module: nn.Module) -> bool:
    is_hooked = bool(module._forward_hooks or module._forward_pre_hooks)
    return is_hooked or module.training or "forward" in vars(module)


@torch.no_grad()
@without_openmp()
def _fingerprint(modules: list[nn.Module]) -> list[tuple[int, float]]:
    """Each tensor's count of changes, and its sum for those through `.data`, which go uncounted."""
    held = (t for m in modules for t in (*m._parameters.values(), *m._buffers.values()))
    return [(0 if t.is_inference() else t._version, t.sum().item()) for t in held if t is not None]
