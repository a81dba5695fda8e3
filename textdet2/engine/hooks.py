"""Hooks that save and validate a run. They act on a `Trainer`."""

import logging
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from detectron2.engine import HookBase
from detectron2.evaluation.testing import flatten_results_dict
from detectron2.utils import comm

from textdet2.config.stored import checkpoint_info, load_checkpoint_file
from textdet2.io.files import atomic_write
from textdet2.model_zoo.file import METADATA_KEY, ModelInfo
from textdet2.modeling.weights import describe_model, save_model
from textdet2.text.charset import Charset

CHECKPOINT = "checkpoint.pth"
CHARSET = "charset.txt"
BEST_MODEL = "model_best.safetensors"
FINAL_MODEL = "model_final.safetensors"

logger = logging.getLogger(__name__)


class PeriodicHook(HookBase):
    """Acts every `period` iterations, if that is positive, and after the last one."""

    def __init__(self, period: int) -> None:
        self._period = period

    def after_step(self) -> None:
        done = self.trainer.iter + 1
        if done == self.trainer.max_iter or (self._period > 0 and done % self._period == 0):
            self.trainer.flush_losses()  # Raises if the run has diverged.
            self.act()

    def act(self) -> None:
        raise NotImplementedError


class Checkpoint(PeriodicHook):
    """Replaces one file, in one step, so that a kill at any moment leaves a whole checkpoint.

    Its "model" entry holds the averaged weights, which is what `MODEL.WEIGHTS` loads.
    """

    def before_train(self) -> None:
        if comm.is_main_process():  # A kill in mid-save leaves these behind.
            for partial in self.trainer.output_dir.glob(".*.partial"):
                partial.unlink()

    def act(self) -> None:
        save_checkpoint(self.trainer)


def save_checkpoint(trainer: Any) -> None:
    """Unless the run has diverged. Other processes need not call it."""
    state = trainer.average.model.state_dict()
    if comm.is_main_process() and all(tensor.isfinite().all() for tensor in state.values()):
        info = describe_model(trainer.model, trainer.cfg).to_json()
        with atomic_write(trainer.output_dir / CHECKPOINT) as file:
            torch.save({"model": state, METADATA_KEY: info, "trainer": trainer.state_dict()}, file)


class Validation(PeriodicHook):
    """Scores the averaged model on the validation sets, and saves it when it is the best so far."""

    def __init__(self, period: int, metric: str) -> None:
        super().__init__(period)
        self._metric = metric
        self.best: float | None = None

    def act(self) -> None:
        trainer = self.trainer
        trainer.results = trainer.evaluate()
        if not comm.is_main_process():
            return
        results = flatten_results_dict(trainer.results)
        trainer.storage.put_scalars(**results, smoothing_hint=False)
        score = select_score(trainer.results, self._metric)
        if score is None:
            logger.warning("TEST.BEST_METRIC %r ends none of %s", self._metric, list(results))
        elif self.best is None or score > self.best:
            self.best = score
            save_model(trainer.average.model, trainer.cfg, trainer.output_dir / BEST_MODEL)
            logger.info("Best %s so far: %.4g, saved as %s", self._metric, self.best, BEST_MODEL)

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.best = state["best"]


def select_score(results: dict[str, Any], metric: str) -> float | None:
    """The mean of the nested results whose names, joined by slashes, end in `metric`."""
    scores = [v for name, v in flatten_results_dict(results).items() if name.endswith(metric)]
    return statistics.fmean(scores) if scores else None


def read_checkpoint(folder: Path) -> dict[str, Any] | None:
    return load_checkpoint_file(folder / CHECKPOINT) if (folder / CHECKPOINT).exists() else None


def read_run_info(folder: Path) -> ModelInfo | None:
    """What the checkpoint in a folder, if there is one, says of its model."""
    return checkpoint_info(read_checkpoint(folder), folder)


def write_charset(folder: Path, charset: Charset) -> str:
    """Writes a run's charset, and returns the value of MODEL.CHARSET for it."""
    with atomic_write(folder / CHARSET) as file:
        file.write("\n".join(charset.characters).encode())
    return str(folder / CHARSET)


def from_main_process[T](read: Callable[[Path], T], folder: Path) -> T:
    """What the main process reads there. Other machines need not see the folder."""
    found: list[Any] = [read(folder) if comm.is_main_process() else None]
    if comm.get_world_size() > 1:
        torch.distributed.broadcast_object_list(found)
    return found[0]
