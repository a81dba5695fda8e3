"""The networks. Importing this package registers them with Detectron2."""

from textdet2.modeling import backbone, boundary, spotter
from textdet2.modeling.bireg import head, loss
from textdet2.modeling.checkpointer import teach_checkpointer
from textdet2.modeling.recognition import ctc, rectifier
from textdet2.modeling.registry import (
    RECOGNIZER_REGISTRY,
    RECTIFIER_REGISTRY,
    TEXT_HEAD_REGISTRY,
    TEXT_LOSS_REGISTRY,
)
from textdet2.modeling.spotter import BiReg, BiRegSpotter, TextRecognizer
from textdet2.modeling.weights import SymbolHead, save_model

__all__ = [
    "RECOGNIZER_REGISTRY",
    "RECTIFIER_REGISTRY",
    "TEXT_HEAD_REGISTRY",
    "TEXT_LOSS_REGISTRY",
    "BiReg",
    "BiRegSpotter",
    "SymbolHead",
    "TextRecognizer",
    "backbone",
    "boundary",
    "ctc",
    "head",
    "loss",
    "rectifier",
    "save_model",
    "spotter",
]

teach_checkpointer()
