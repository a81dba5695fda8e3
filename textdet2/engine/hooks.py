"""Hooks that save and validate a run. They act on a `Trainer`."""

import logging
import statistics
from pathlib import Path
from typing import Any

import torch
from detectron2.engine import HookBase
from detectron2.evaluation.testing import flatten_results_dict
from detectron2.utils import comm

from textdet2.io.files import atomic_write
from textdet2.modeling.weights import load_checkpoint_file, save_model

CHECKPOINT = "checkpoint.pth"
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
        if comm.is_main_process():
            state = {"model": self.trainer.average.model.state_dict()}
            with atomic_write(self.trainer.output_dir / CHECKPOINT) as file:
                torch.save({**state, "trainer": self.trainer.state_dict()}, file)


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
    """The checkpoint in the main process's folder, if any. Other machines need not see the file."""
    path, found = folder / CHECKPOINT, [None]
    if comm.is_main_process() and path.exists():
        found = [load_checkpoint_file(path)]
    if comm.get_world_size() > 1:
        torch.distributed.broadcast_object_list(found)
    return found[0]
