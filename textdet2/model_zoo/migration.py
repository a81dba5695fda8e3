"""Brings what format 1 stored up to date: model files, exports, checkpoints and their configs.

Format 1 kept only the keys that differed from its defaults, called the recognizer "reader", and
read one word at a time.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_DEFAULTS = Path(__file__).with_name("format_1_defaults.json")
_ADDED = {
    "MODEL.BIREG.NAME": "BiRegHead",
    "MODEL.RECTIFIER.NAME": "ConvRectifier",
    "MODEL.RECOGNIZER.NAME": "CTCRecognizer",
    "INFERENCE.PRINT_THRESHOLD": 1.0,
    "INFERENCE.LINK_GAP": 0.0,
    "INFERENCE.COLUMNS_PER_HEIGHT": 25.0,
}
_REMOVED = ("INFERENCE.JOIN_WORDS", "DATASETS.SYNTH.PHRASES")
_PARTS = {
    "BiReg": ["detector"],
    "TextRecognizer": ["rectifier", "recognizer"],
    "BiRegSpotter": ["detector", "rectifier", "recognizer"],
}
_OLD_PREFIX = re.compile(r"^(attention_)?reader\b")


def upgrade_info(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of `ModelInfo`, from those of a model file or `model.json`."""
    config = upgrade_config(fields["config"])
    parts = _PARTS.get(config["MODEL.META_ARCHITECTURE"], [])
    is_absent = {"rectifier": not config["MODEL.RECTIFIER.ENABLED"]}
    return {**fields, "config": config, "parts": [p for p in parts if not is_absent.get(p)]}


def upgrade_config(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Dotted keys, completed by the values that format 1 took for granted."""
    return _ADDED | rename_keys(json.loads(_DEFAULTS.read_text(encoding="utf-8")) | dict(stored))


def is_format_1_run(config: Mapping[str, Any]) -> bool:
    """Whether these are the dotted keys of the `config.yaml` beside a checkpoint of format 1."""
    return all(key in config for key in _REMOVED)


def rename_keys(config: Mapping[str, Any]) -> dict[str, Any]:
    """Dotted keys under today's names, as are the parameters that SOLVER's keys name."""
    return {
        key.replace("MODEL.READER.", "MODEL.RECOGNIZER."): (
            _rename_within(value) if key.startswith("SOLVER.") else value
        )
        for key, value in config.items()
        if key not in _REMOVED
    }


def rename_tensors[T](state: Mapping[str, T]) -> dict[str, T]:
    return {_rename_within(name): tensor for name, tensor in state.items()}


def _rename_within(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [*map(_rename_within, value)]
    return _OLD_PREFIX.sub(r"\1recognizer", value) if isinstance(value, str) else value
