"""The model file: safetensors weights with their config, charset and a format number.

It holds data only, so loading one runs no code from it.
"""

import json
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from textdet2.errors import InputError
from textdet2.io.files import atomic_write
from textdet2.model_zoo.migration import rename_tensors, upgrade_info
from textdet2.text.charset import Charset

FORMAT = 2
METADATA_KEY = "textdet2"
PARTS = ("detector", "rectifier", "recognizer")

Range = tuple[float, float]


@dataclass(frozen=True)
class ModelInfo:
    """What a model needs besides its weights.

    Attributes:
        config: its dotted MODEL and INFERENCE keys, with their values.
        charset: the characters that it writes.
        parts: the networks that it exports, if it does.
        ranges: the least and greatest input of each convolution that may compute in integers, by
            its name in the export.
    """

    config: dict[str, Any]
    charset: Charset
    parts: tuple[str, ...]
    ranges: dict[str, Range] = field(default_factory=dict)

    @property
    def architecture(self) -> str:
        return self.config["MODEL.META_ARCHITECTURE"]

    def to_json(self) -> str:
        fields = {"format": FORMAT, "config": self.config, "charset": self.charset.characters}
        return json.dumps({**fields, "parts": self.parts, "ranges": self.ranges}, sort_keys=True)

    @classmethod
    def from_json(cls, text: str, path: Path) -> "ModelInfo":
        """Parses what `to_json` wrote into the file at `path`."""
        try:
            fields = json.loads(text)
            if fields["format"] > FORMAT:
                raise InputError(
                    f"{path} has format {fields['format']}: upgrade textdet2 to read it"
                )
            if fields["format"] == 1:
                fields = upgrade_info(fields)
            parts = tuple(part for part in PARTS if part in fields["parts"])
            stored = dict(fields.get("ranges", {}))
            ranges = {name: (float(low), float(high)) for name, (low, high) in stored.items()}
            info = cls(dict(fields["config"]), Charset(fields["charset"]), parts, ranges)
            str(info.architecture)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{path} has no textdet2 config, so it is not one of its models"
            ) from None
        return info


def read_info(path: Path) -> ModelInfo:
    """Reads a model file's header alone."""
    with _open(path) as file:
        return ModelInfo.from_json((file.metadata() or {}).get(METADATA_KEY, ""), path)


def read_tensors(path: Path) -> dict[str, np.ndarray]:
    with _open(path) as file:
        names = file.keys()
        return rename_tensors({name: file.get_tensor(name) for name in names})


def write_model(path: Path, info: ModelInfo, tensors: Mapping[str, np.ndarray]) -> None:
    """Writes a model file atomically. Floats are stored in 16 bits wherever they fit."""
    stored = {name: np.asarray(_halved(array), order="C") for name, array in tensors.items()}
    with atomic_write(path) as file:
        file.write(save(stored, {METADATA_KEY: info.to_json()}))


def _halved(array: np.ndarray) -> np.ndarray:
    fits = array.dtype.kind == "f" and np.all(np.abs(array) <= np.finfo(np.float16).max)
    return array.astype(np.float16) if fits else array


@contextmanager
def _open(path: Path) -> Generator[Any]:
    try:
        with safe_open(path, framework="numpy") as file:
            yield file
    except (SafetensorError, OSError) as error:
        raise InputError(f"{path} is not a whole safetensors model file ({error})") from None
