"""The shipped models, and the file format that users' models share with them."""

import os
from pathlib import Path

from textdet2.errors import InputError

DEFAULT_MODEL = "spotter-mobile"
MODELS = {
    "spotter-mobile": "BiReg outlines, boundary points and a CTC recognizer; small and fast",
    "boundary-mobile": "The Boundary paper's spotter at a small size; for studying that method",
}


def find_model(name_or_path: str | os.PathLike[str]) -> Path:
    """The file of a shipped model, or the given path if it exists."""
    if name_or_path in MODELS:
        return Path(__file__).with_name("weights") / f"{name_or_path}.safetensors"
    if not Path(name_or_path).exists():
        raise InputError(f"model {name_or_path} is neither a file nor one of {', '.join(MODELS)}")
    return Path(name_or_path)
