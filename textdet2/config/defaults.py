"""textdet2's keys in a Detectron2 config, and the same keys as a flat dict."""

from collections.abc import Generator, Mapping
from contextlib import contextmanager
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
from textdet2.model_zoo.migration import is_format_1_run, rename_keys, upgrade_config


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


def default_config() -> CfgNode:
    cfg = get_cfg()
    add_textdet2_config(cfg)
    return cfg


def flatten(node: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """The values of nested keys, by their dotted names."""
    flat: dict[str, Any] = {}
    for key, value in node.items():
        is_node = isinstance(value, Mapping)
        flat |= flatten(value, f"{prefix}{key}.") if is_node else {f"{prefix}{key}": value}
    return flat


def read_yaml(path: str) -> dict[str, Any]:
    """The dotted keys that a YAML file and its bases set."""
    with blaming(f"config {path}"):
        try:
            keys = flatten(CfgNode.load_yaml_with_base(path, allow_unsafe=False))
        except (TypeError, AttributeError):
            raise ValueError("it is empty, or holds no keys") from None
        except OSError as error:  # as from a _BASE_ that is not there
            raise ValueError(error) from None
    return upgrade_config(keys) if is_format_1_run(keys) else rename_keys(keys)


def merge(cfg: CfgNode, keys: Mapping[str, Any], subject: str) -> None:
    """Sets dotted keys that exist. If one is wrong, the error names `subject`."""
    with blaming(subject):
        cfg.merge_from_list([item for pair in keys.items() for item in pair])


@contextmanager
def blaming(subject: str) -> Generator[None]:
    """Turns the many ways in which yacs and torch reject a value into one."""
    try:
        yield
    except (AssertionError, KeyError, ValueError, RuntimeError, ImportError, YAMLError) as error:
        raise InputError(f"unusable {subject}: {' '.join(str(error).split())[:300]}") from None
