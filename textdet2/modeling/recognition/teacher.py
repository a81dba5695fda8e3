"""Keeps a recognizer from forgetting, by holding it to an earlier one's answers.

A label that the network knows by heart teaches nothing until it is forgotten. The teacher's
probabilities, column by column, pull back at the first step away.
"""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from textdet2.modeling.weights import load_frozen
from textdet2.text.charset import UNKNOWN, Charset

_TEMPERATURE = 2.0


class Teacher:
    """The recognizer of a model file, which is opened when it is first needed.

    The two are compared on bare letters and digits, so they may differ on case, accents and marks.
    """

    def __init__(self, file: str, weight: float, charset: Charset) -> None:
        self._file, self._weight, self._charset = file, weight, charset

    def __call__(self, logits: Sequence[Tensor], stack: dict[str, Any]) -> Tensor:
        """The loss on the rehearsed crops that the teacher reads correctly, weighed as CTC's is."""
        device, lengths = logits[0].device, stack["word_lengths"]
        network = self._model.recognizer.to(device)
        theirs, ours = (fold.to(device) for fold in self._folds)
        labels = self._folds[1].argmax(1)[stack["word_classes"]].split(lengths.tolist())
        weights, total, first = lengths.clamp(min=1).sqrt(), 0 * logits[0].float().sum(), 0
        for crops, student in zip(stack["word_crops"], logits, strict=True):
            rows = stack["word_rehearsed"][first : first + len(crops)].nonzero()[:, 0]
            if len(rows):
                with torch.no_grad():
                    taught = _log_probs(network(crops[rows].to(device)), theirs)
                paths = zip(taught.argmax(2).cpu(), first + rows, strict=True)
                shares = [_spells(path, labels[i]) / weights[i] for path, i in paths]
                divergence = taught.exp() * (taught - _log_probs(student[rows], ours))
                total = total + (divergence.sum((1, 2)) * torch.stack(shares).to(device)).sum()
            first += len(crops)
        return self._weight * _TEMPERATURE**2 * total / weights.sum()

    @cached_property
    def _model(self) -> Any:
        return load_frozen(self._file, "TextRecognizer")

    @cached_property
    def _folds(self) -> list[Tensor]:
        """For each of the two, a one-hot (classes, bare forms) matrix. Marks join the blank."""
        bare = [["", *map(_bare, c.characters)] for c in (self._model.charset, self._charset)]
        forms = sorted({*bare[0], *bare[1]})
        return [torch.eye(len(forms))[[*map(forms.index, classes)]] for classes in bare]


def _bare(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0].upper()
    return base if character.isalpha() or character.isdecimal() or character == UNKNOWN else ""


def _log_probs(logits: Tensor, fold: Tensor) -> Tensor:
    with torch.autocast(logits.device.type, enabled=False):
        return ((logits.float().softmax(2) @ fold + 1e-9).log() / _TEMPERATURE).log_softmax(2)


def _spells(path: Tensor, label: Tensor) -> bool:
    read = path.unique_consecutive()
    return bool(read.any()) and torch.equal(read[read > 0], label[label > 0])
