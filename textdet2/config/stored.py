"""The settings that travel with weights, and how a config takes them over."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from detectron2.config import CfgNode

from textdet2.config.defaults import blaming, default_config, flatten, merge, read_yaml
from textdet2.errors import InputError
from textdet2.model_zoo import MODELS, find_model
from textdet2.model_zoo.file import METADATA_KEY, ModelInfo, read_info
from textdet2.model_zoo.migration import rename_tensors, upgrade_config
from textdet2.text.charset import Charset

RUN_CONFIG = "config.yaml"

_STORED_PREFIXES = ("MODEL.", "INFERENCE.")
# These say where one run found its weights and ran, not what the model is.
_RUN_KEYS = frozenset(
    f"MODEL.{key}"
    for key in (
        *("FILE", "WEIGHTS", "SETTINGS_FROM", "PARTIAL_LOAD", "FRESH", "CHARSET"),
        *("DEVICE", "RUNTIME", "MASK_ON", "TIMM.PRETRAINED"),
    )
)
_CHECKPOINT_SUFFIXES = (".pth", ".pt", ".ckpt")
# For each part, how the names of its tensors begin, and those of its keys.
_TENSORS = {"detector": "head.", "rectifier": "rectifier.", "recognizer": "recognizer."}
_KEYS = {
    "detector": ("MODEL.BIREG.", "MODEL.BACKBONE.", "MODEL.TIMM.", "MODEL.RESNETS.", "MODEL.FPN."),
    "rectifier": ("MODEL.RECTIFIER.",),
    "recognizer": (
        "MODEL.RECOGNIZER.",
        *(f"INFERENCE.{key}" for key in ("END_MARGIN", "LINK_GAP", "COLUMNS_PER_HEIGHT")),
    ),
}


def stored_config(cfg: CfgNode) -> dict[str, Any]:
    """The keys that a model file keeps: all that define the model, a user's own included."""
    return {key: value for key, value in flatten(cfg).items() if _is_stored(key)}


def adopt_settings(cfg: CfgNode) -> None:
    """Gives a config, in place, the settings of MODEL.WEIGHTS or else of MODEL.FILE.

    Keys that were changed since it last did so, or from their defaults, stay as they are.
    """
    model = cfg.MODEL
    for source in filter(None, (model.WEIGHTS, model.FILE)):
        if source == model.SETTINGS_FROM:
            return
        if info := find_info(source):
            break
    else:
        return
    info = _overlay(model, info) if source == model.WEIGHTS else info
    current, baseline = flatten(cfg), flatten(default_config())
    if model.SETTINGS_FROM and (previous := find_info(model.SETTINGS_FROM)):
        baseline |= previous.config
    chosen = {key for key in baseline if _plain(current.get(key)) != _plain(baseline[key])}
    is_other_kind = info.config.get("MODEL.META_ARCHITECTURE") != model.META_ARCHITECTURE
    if model.PARTIAL_LOAD and is_other_kind and "MODEL.META_ARCHITECTURE" in chosen:
        chosen |= set(current)  # The file only lends some tensors.
    apply_settings(cfg, {k: v for k, v in info.config.items() if k not in chosen}, source)


def _overlay(model: CfgNode, weights: ModelInfo) -> ModelInfo:
    """What results from loading weights, which may be of only some parts, over MODEL.FILE."""
    is_own_kind = weights.config.get("MODEL.META_ARCHITECTURE") == model.META_ARCHITECTURE
    whole = find_info(model.FILE) if model.FILE and not is_own_kind else None
    if whole is None or not set() < set(weights.parts) < set(whole.parts):
        return weights
    prefixes = tuple(prefix for part in weights.parts for prefix in _KEYS.get(part, ()))
    own = {key: value for key, value in weights.config.items() if key.startswith(prefixes)}
    charset = weights.charset if "recognizer" in weights.parts else whole.charset
    return ModelInfo(whole.config | own, charset, whole.parts)


def apply_settings(cfg: CfgNode, keys: Mapping[str, Any], source: str) -> None:
    """Sets stored keys, even in a frozen config, and adds those that it lacks."""
    was_frozen = cfg.is_frozen()
    cfg.defrost()
    for key, value in keys.items():
        with blaming(subject := f"config key {key} in {source}"):
            if not _is_stored(key):
                raise ValueError("a model file may not set it")
            node, (*path, name) = cfg, key.split(".")
            for step in path:
                node = node.setdefault(step, CfgNode())
                assert isinstance(node, CfgNode), f"{step} holds a value, not keys"
            is_new = name not in node or (isinstance(value, str) and isinstance(node[name], str))
        if is_new:  # Merging would also evaluate a string such as "123".
            node[name] = value
        else:
            merge(cfg, {key: value}, subject)
    cfg.MODEL.SETTINGS_FROM = source
    if was_frozen:
        cfg.freeze()


def find_info(source: str) -> ModelInfo | None:
    """What a model file or a checkpoint says of its model; None for other weights, or none."""
    path = Path(source)
    if path.suffix in _CHECKPOINT_SUFFIXES:
        with suppress(InputError):
            return checkpoint_info(load_checkpoint_file(path), path.parent)
    elif source in MODELS or (path.exists() and path.suffix != ".pkl"):
        return read_info(find_model(source))
    return None


def checkpoint_info(checkpoint: Any, folder: Path) -> ModelInfo | None:
    """From the checkpoint itself, or else from the config that its run left in `folder`."""
    if not isinstance(checkpoint, dict) or not isinstance(state := checkpoint.get("model"), dict):
        return None
    if METADATA_KEY in checkpoint:
        return ModelInfo.from_json(checkpoint[METADATA_KEY], folder)
    if (folder / RUN_CONFIG).is_file():
        keys = read_yaml(str(folder / RUN_CONFIG))
    elif state.keys() != rename_tensors(state).keys():
        keys = {k: v for k, v in upgrade_config({}).items() if k.startswith("INFERENCE.")}
    else:
        keys = {}
    points = next((v.tolist() for name, v in state.items() if name.endswith(".code_points")), None)
    charset = Charset("".join(map(chr, points))) if points else Charset.load("ascii")
    config = {key: value for key, value in keys.items() if _is_stored(key)}
    names = rename_tensors(state)
    parts = tuple(p for p, start in _TENSORS.items() if any(n.startswith(start) for n in names))
    return ModelInfo(config, charset, parts) if config or points else None


def load_checkpoint_file(path: str | os.PathLike[str]) -> Any:
    """The tensors and plain values of a .pth file. No code in it runs."""
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # torch raises half a dozen types, by where the damage is
        reason = getattr(error, "strerror", None) or type(error).__name__
        raise InputError(f"{path} is not a checkpoint ({reason})") from None


def build_charset(cfg: CfgNode) -> Charset:
    """MODEL.CHARSET, or else the charset of the weights, or else printable ASCII."""
    model = cfg.MODEL
    if not model.CHARSET:
        if model.WEIGHTS and (info := find_info(model.WEIGHTS)):
            return _overlay(model, info).charset
        if model.FILE and (info := find_info(model.FILE)):
            return info.charset
    return Charset.load(model.CHARSET or "ascii")


def _is_stored(key: str) -> bool:
    return key.startswith(_STORED_PREFIXES) and key not in _RUN_KEYS


def _plain(value: Any) -> Any:
    return [*map(_plain, value)] if isinstance(value, list | tuple) else value
