"""Lets MODEL.WEIGHTS be a model file, whoever builds the `DetectionCheckpointer`."""

from typing import Any

from detectron2.checkpoint import DetectionCheckpointer

from textdet2.modeling.weights import read_state

_load_stock_file = DetectionCheckpointer._load_file


def _load_file(self: DetectionCheckpointer, filename: str) -> dict[str, Any]:
    if filename.endswith(".safetensors"):
        return {"model": read_state(filename)}
    return _load_stock_file(self, filename)


def teach_checkpointer() -> None:
    """`DefaultPredictor` and `DefaultTrainer` take no other checkpointer, so theirs must learn."""
    DetectionCheckpointer._load_file = _load_file
