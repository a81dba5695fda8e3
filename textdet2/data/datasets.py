"""The records of a dataset that a config names."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from detectron2.data import DatasetCatalog

from textdet2.data.catalog import register_labels
from textdet2.errors import InputError


def register_path(name: str) -> None:
    """Makes sure of a dataset of this name, which may be the path of a label file or folder."""
    if name not in DatasetCatalog:
        if not Path(name).exists():
            raise InputError(f"no dataset is registered as {name!r}, and it is not a path")
        register_labels(name, name)


def load_records(name: str) -> Sequence[dict[str, Any]]:
    register_path(name)
    records = DatasetCatalog.get(name)
    if not records:
        raise InputError(f"dataset {name} has no images")
    return records
