"""Detectron2 configs for textdet2's models."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from detectron2.config import CfgNode, get_cfg
from detectron2.utils.file_io import PathManager
from yaml import YAMLError

from textdet2.config.boundary import add_boundary_config
from textdet2.config.evaluation import add_evaluation_config
from textdet2.config.models import add_model_config
from textdet2.config.training import add_training_config
from textdet2.errors import InputError
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import read_info
from textdet2.pipeline.settings import Settings

_PACKAGE = Path(__file__).parents[1]
# Inside the package when it is installed, and beside it in a clone.
CONFIG_DIR = (
    _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
)

_STORED_PREFIXES = ("MODEL.", "INFERENCE.")
# These say where one run found its weights and ran, not what the model is.
_RUN_KEYS = frozenset(
    f"MODEL.{key}"
    for key in ("FILE", "WEIGHTS", "PARTIAL_LOAD", "CHARSET", "DEVICE", "TIMM.PRETRAINED")
)


def add_textdet2_config(cfg: CfgNode) -> None:
    """Adds textdet2's keys to a Detectron2 config. Safe to repeat."""
    if "INFERENCE" in cfg:
        return
    PathManager.set_logging(False)  # iopath 0.1.9's telemetry prints a traceback on first use
    add_model_config(cfg)
    add_boundary_config(cfg)
    add_training_config(cfg)
    add_evaluation_config(cfg)
    cfg.INPUT.FORMAT = "RGB"
    # The models scale images for themselves, so that they can read words at full resolution.
    cfg.INPUT.MIN_SIZE_TEST = 0
    if not torch.cuda.is_available():
        cfg.MODEL.DEVICE = "cpu"


def get_config(source: str | os.PathLike[str], overrides: Sequence[Any] = ()) -> CfgNode:
    """A config that is ready for `DefaultPredictor` or `build_model`.

    Args:
        source: a shipped model's name, a .safetensors model file, a YAML file, or the path of a
            packaged YAML file below `configs/`.
        overrides: alternating keys and values, applied last.
    """
    cfg = _defaults()
    if Path(source).suffix in (".yaml", ".yml"):
        path = _find_yaml(Path(source))
        with _blaming(f"config {source}"):
            cfg.merge_from_file(str(path), allow_unsafe=False)
    else:
        _merge_model_file(cfg, find_model(source))
        cfg.MODEL.FILE = os.fspath(source)
    with _blaming("config override"):
        cfg.merge_from_list(list(overrides))
    with _blaming(f"device {cfg.MODEL.DEVICE}"):
        torch.zeros(1, device=cfg.MODEL.DEVICE).cpu()
    return cfg


def stored_config(cfg: CfgNode) -> dict[str, Any]:
    """The keys that a model file keeps: those that define the model and are not defaults."""
    defaults = dict(_dotted(_defaults()))
    return {
        key: value for key, value in _dotted(cfg) if _is_stored(key) and value != defaults.get(key)
    }


def build_settings(cfg: CfgNode) -> Settings:
    return Settings.from_config(dict(_dotted(cfg)))


def _defaults() -> CfgNode:
    cfg = get_cfg()
    add_textdet2_config(cfg)
    return cfg


@contextmanager
def _blaming(subject: str) -> Iterator[None]:
    """Turns the many ways in which yacs and torch reject a value into one."""
    try:
        yield
    except (AssertionError, KeyError, ValueError, RuntimeError, ImportError, YAMLError) as error:
        raise InputError(f"unusable {subject}: {' '.join(str(error).split())[:300]}") from None


def _find_yaml(path: Path) -> Path:
    for candidate in (path, CONFIG_DIR / path):
        if candidate.is_file():
            return candidate
    raise InputError(f"config {path} is neither a file nor one of the packaged configs")


def _merge_model_file(cfg: CfgNode, path: Path) -> None:
    for key, value in read_info(path).config.items():
        with _blaming(f"config key {key} in {path}"):
            if not _is_stored(key):
                raise ValueError("a model file may not set it")
            cfg.merge_from_list([key, value])


def _is_stored(key: str) -> bool:
    return key.startswith(_STORED_PREFIXES) and key not in _RUN_KEYS


def _dotted(node: CfgNode, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in node.items():
        if isinstance(value, CfgNode):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
