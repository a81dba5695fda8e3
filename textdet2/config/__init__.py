"""Detectron2 configs for textdet2's models."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from detectron2.config import CfgNode
from detectron2.modeling import META_ARCH_REGISTRY

from textdet2.config.defaults import (
    add_textdet2_config,
    blaming,
    default_config,
    flatten,
    merge,
    read_yaml,
)
from textdet2.config.stored import adopt_settings, build_charset, stored_config
from textdet2.errors import InputError
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import read_info
from textdet2.stages.settings import Settings

__all__ = [
    "CONFIG_DIR",
    "add_textdet2_config",
    "adopt_settings",
    "architecture_of",
    "build_charset",
    "build_settings",
    "get_config",
    "stored_config",
]

_PACKAGE = Path(__file__).parents[1]
# Inside the package when it is installed, and beside it in a clone.
CONFIG_DIR = (
    _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
)
_WEIGHT_KEYS = [f"MODEL.{key}" for key in ("FILE", "WEIGHTS", "PARTIAL_LOAD", "META_ARCHITECTURE")]


def get_config(source: str | os.PathLike[str], overrides: Sequence[Any] = ()) -> CfgNode:
    """A config that is ready for `DefaultPredictor` or `build_model`.

    Its keys are the defaults, then the settings of its weights, then the YAML file's.

    Args:
        source: a shipped model's name, a .safetensors model file, a YAML file, or the path of a
            packaged YAML file below `configs/`.
        overrides: alternating keys and values, applied last.
    """
    if len(overrides) % 2:
        raise InputError(f"the config override {overrides[-1]} has no value")
    cfg, keys, last = default_config(), {}, dict(zip(overrides[::2], overrides[1::2], strict=True))
    cfg.MODEL.MASK_ON = True  # so that Detectron2's own mapper passes outlines on
    if Path(source).suffix in (".yaml", ".yml"):
        keys = read_yaml(str(_find_yaml(Path(source))))
    else:
        read_info(find_model(source))  # Refuses a checkpoint.
        cfg.MODEL.FILE = os.fspath(source)
        adopt_settings(cfg)
    layers = {f"config {source}": keys, "config override": last}
    for subject, layer in layers.items():
        merge(cfg, {key: layer[key] for key in _WEIGHT_KEYS if key in layer}, subject)
    keys.pop("MODEL.SETTINGS_FROM", None)  # A dumped config has it.
    adopt_settings(cfg)
    for subject, layer in layers.items():
        merge(cfg, layer, subject)
    with blaming(f"device {cfg.MODEL.DEVICE}"):
        torch.zeros(1, device=cfg.MODEL.DEVICE).cpu()
    return cfg


def build_settings(cfg: CfgNode) -> Settings:
    return Settings.from_config(flatten(cfg))


def architecture_of(cfg: CfgNode) -> Any:
    """The class that MODEL.META_ARCHITECTURE names."""
    return find_part(META_ARCH_REGISTRY, cfg.MODEL.META_ARCHITECTURE)


def find_part(registry: Any, name: str) -> Any:
    """What is registered under a name that a config gives."""
    if name not in registry:
        known = ", ".join(sorted(name for name, _ in registry))
        raise InputError(f"{name} is not one of {known}; import the module that registers it first")
    return registry.get(name)


def _find_yaml(path: Path) -> Path:
    for candidate in (path, CONFIG_DIR / path):
        if candidate.is_file():
            return candidate
    raise InputError(f"config {path} is neither a file nor one of the packaged configs")
