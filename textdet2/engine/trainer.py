"""The training loop, on Detectron2's hooks and writers."""

import logging
import math
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from detectron2.checkpoint import DetectionCheckpointer
from detectron2.config import CfgNode
from detectron2.engine import HookBase, TrainerBase, default_writers
from detectron2.engine.hooks import IterationTimer, PeriodicWriter
from detectron2.evaluation import DatasetEvaluator, print_csv_format
from detectron2.modeling import build_model
from detectron2.utils import comm
from detectron2.utils.events import EventStorage, EventWriter
from torch import nn
from torch.nn.parallel import DistributedDataParallel

from textdet2.config import architecture_of
from textdet2.config.stored import apply_settings
from textdet2.data.batches import Batch, idle_prefixes
from textdet2.data.datasets import register_path
from textdet2.data.loader import build_train_loader
from textdet2.data.replay import replaying
from textdet2.engine import hooks
from textdet2.engine.ema import MovingAverage
from textdet2.engine.evaluator import build_evaluators
from textdet2.engine.interrupts import deferring_signals
from textdet2.engine.scoring import score
from textdet2.engine.solver import Schedule, build_optimizer, find_norms, freeze, uses_bfloat16
from textdet2.errors import InputError
from textdet2.modeling.base import TextModel
from textdet2.modeling.weights import save_model

Results = dict[str, dict[str, Any]]  # By dataset, then as its evaluator has them.

logger = logging.getLogger(__name__)


class Trainer(TrainerBase):
    """Trains the model of a config, leaving model_final.safetensors in its OUTPUT_DIR.

    Unlike `DefaultTrainer` it runs bfloat16 on any device, averages the weights, can follow the
    clock, resumes exactly, and fetches losses only when it logs. Override the `build_*`
    methods to change a part.
    """

    def __init__(self, cfg: CfgNode, resume: bool = False) -> None:
        super().__init__()
        self.output_dir = Path(cfg.OUTPUT_DIR)
        if not resume:
            self.check_folder_is_free(cfg)
        self.cfg = cfg = self.resumed_config(cfg) if resume else cfg

        self.model = self.build_model(cfg).train()
        freeze(self.model, [*cfg.SOLVER.FREEZE, *idle_prefixes(cfg)])
        self._norms = find_norms(self.model, cfg.SOLVER.FREEZE_NORM)
        self._replica = _replicate(self.model)  # This also copies the main process's weights.
        self.average = MovingAverage(self.model, cfg.SOLVER.EMA_DECAY)
        self.optimizer = build_optimizer(cfg, self.model)
        self.schedule = Schedule(cfg)
        self.seed: int = cfg.SEED if cfg.SEED >= 0 else int(comm.shared_random_seed())
        self.max_iter = sys.maxsize if cfg.SOLVER.MAX_MINUTES else cfg.SOLVER.MAX_ITER
        self.results: Results = {}
        self.start_iter: int = 0
        self._bfloat16 = uses_bfloat16(cfg)
        self._losses: list[dict[str, torch.Tensor]] = []
        self._batches: Iterator[Batch] = iter(())
        self.register_hooks(self.build_hooks())
        self._elapsed = 0.0
        if resume and (
            checkpoint := hooks.from_main_process(hooks.read_checkpoint, self.output_dir)
        ):
            self.load_state_dict(checkpoint["trainer"])
            self.average.model.load_state_dict(checkpoint["model"])
        for name in cfg.SOLVER.COMPILE:
            self.model.get_submodule(name).compile()

    @staticmethod
    def check_folder_is_free(cfg: CfgNode) -> None:
        """Refuse to start afresh on top of an earlier run."""
        if Path(cfg.OUTPUT_DIR, hooks.CHECKPOINT).exists():
            raise InputError(f"{cfg.OUTPUT_DIR} holds a run: --resume it, or use another folder")

    @staticmethod
    def resumed_config(cfg: CfgNode) -> CfgNode:
        """The config with the model, settings and charset of the run in its folder, if any."""
        folder = Path(cfg.OUTPUT_DIR)
        info = hooks.from_main_process(hooks.read_run_info, folder)
        if info is None:
            return cfg
        cfg = cfg.clone()
        cfg.defrost()
        apply_settings(cfg, info.config, str(folder / hooks.CHECKPOINT))
        cfg.MODEL.FILE = cfg.MODEL.WEIGHTS = ""
        cfg.MODEL.TIMM.PRETRAINED = False
        cfg.MODEL.CHARSET = hooks.write_charset(folder, info.charset)
        return cfg

    @classmethod
    def build_model(cls, cfg: CfgNode) -> TextModel:
        """The model with the weights of MODEL.FILE, then those of MODEL.WEIGHTS."""
        architecture_of(cfg)
        model: TextModel = build_model(cfg)
        if cfg.MODEL.WEIGHTS:
            DetectionCheckpointer(model).load(cfg.MODEL.WEIGHTS, checkpointables=[])
        return model

    @classmethod
    def build_evaluator(cls, cfg: CfgNode, dataset_name: str) -> DatasetEvaluator:
        return build_evaluators(cfg, dataset_name)

    def build_train_loader(self) -> Iterable[Batch]:
        loader = build_train_loader(self.cfg, self.model.charset, self.seed, self.start_iter)
        keys = self.cfg.DATALOADER
        return replaying(loader, keys.MAX_USES, keys.KEPT_BATCHES) if keys.MAX_USES > 1 else loader

    def build_writers(self) -> list[EventWriter]:
        known = self.max_iter if self.max_iter < sys.maxsize else None
        return list(default_writers(str(self.output_dir), known))

    def build_hooks(self) -> list[HookBase]:
        cfg = self.cfg
        built = [IterationTimer()]
        if cfg.DATASETS.VAL or cfg.DATASETS.TEST:
            built.append(hooks.Validation(cfg.TEST.EVAL_PERIOD, cfg.TEST.BEST_METRIC))
        built.append(hooks.Checkpoint(cfg.SOLVER.CHECKPOINT_PERIOD))
        if comm.is_main_process():
            built.append(PeriodicWriter(self.build_writers(), cfg.SOLVER.LOG_PERIOD))
        return built

    def train(self) -> Results:
        """Run to the end of the schedule. Returns the last validation scores.

        Ctrl-C and SIGTERM end it after the current step, with a checkpoint.
        """
        self._batches = iter(self.build_train_loader())
        self.iter = self.start_iter
        self.schedule.start(self._elapsed)
        logger.info("Starting training from iteration %d", self.iter)
        with deferring_signals() as is_interrupted, EventStorage(self.iter) as self.storage:
            try:
                self.before_train()
                while self.iter < self.max_iter:
                    self.before_step()
                    self.run_step()
                    self.after_step()
                    if is_interrupted():
                        hooks.save_checkpoint(self)
                        break
                    self.iter += 1
            finally:
                self._batches = iter(())  # Stops the loader's processes.
                self.after_train()
        if comm.is_main_process():
            save_model(self.average.model, self.cfg, self.output_dir / hooks.FINAL_MODEL)
        return self.results

    def run_step(self) -> None:
        start = time.perf_counter()
        batch = next(self._batches)
        self.storage.put_scalar("data_time", time.perf_counter() - start)
        self._follow_schedule()
        # Dropout and sampling then depend on the iteration alone, as the data do.
        torch.manual_seed(hash((self.seed, comm.get_rank(), self.iter)))
        with torch.autocast(self.model.device.type, torch.bfloat16, enabled=self._bfloat16):
            losses = self._replica(batch)
        self.optimizer.zero_grad()
        torch.stack([*losses.values()]).sum().backward()
        if self.cfg.SOLVER.MAX_GRAD_NORM:
            trained = [p for group in self.optimizer.param_groups for p in group["params"]]
            nn.utils.clip_grad_norm_(trained, self.cfg.SOLVER.MAX_GRAD_NORM)
        self.optimizer.step()
        self.average.update(self.iter)
        self._losses.append({name: loss.detach() for name, loss in losses.items()})
        if (self.iter + 1) % self.cfg.SOLVER.LOG_PERIOD == 0:
            self.flush_losses()

    def _follow_schedule(self) -> None:
        progress = self.schedule.progress(self.iter)
        if progress >= 1:
            self.max_iter = self.iter + 1
        while self._norms and progress >= self.cfg.SOLVER.FREEZE_NORM_AFTER:
            self._norms.pop().eval()
        rate = self.schedule.learning_rate(self.iter, progress)
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["lr_factor"]
        done = 1 if self.iter + 1 == self.max_iter else progress
        self.storage.put_scalars(lr=rate, progress=done, smoothing_hint=False)

    def flush_losses(self) -> None:
        """Fetch the losses since the last call from the device, and record their means."""
        steps, self._losses = self._losses, []
        if not steps:
            return
        local = {name: torch.stack([s[name] for s in steps]).mean().item() for name in steps[0]}
        ranks = comm.all_gather(local)
        means = {name: sum(rank[name] for rank in ranks) / len(ranks) for name in local}
        if not math.isfinite(total := sum(means.values())):
            raise FloatingPointError(
                f"the loss is not finite by iteration {self.iter}: {means}. Lower SOLVER.BASE_LR."
            )
        self.storage.put_scalars(total_loss=total, **means, smoothing_hint=False)

    def evaluate(self) -> Results:
        """The validation scores of the averaged model."""
        if comm.get_world_size() > 1:  # Each process has had its own batch statistics.
            for buffer in self.average.model.buffers():
                torch.distributed.broadcast(buffer, src=0)
        # Tuning convolutions pays for the few sizes of training, not for one size an image.
        with torch.backends.cudnn.flags(enabled=True, benchmark=False):
            return self.test(self.cfg, self.average.model, self.cfg.DATASETS.VAL)

    @classmethod
    def test(cls, cfg: CfgNode, model: TextModel, names: Sequence[str] = ()) -> Results:
        """The scores of a model on some datasets, or on DATASETS.TEST, in the main process."""
        results = {}
        for name in names or cfg.DATASETS.TEST:
            register_path(name)
            results[name] = score(cfg, model, name, cls.build_evaluator(cfg, name))
            if comm.is_main_process():
                logger.info("Results on %s:", name)
                print_csv_format(results[name])
        return results

    def state_dict(self) -> dict[str, Any]:
        return {
            **super().state_dict(),
            "weights": self.model.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "seed": self.seed,
            "elapsed": self.schedule.elapsed,
        }

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Continue after the saved iteration. The learning rate follows the present config."""
        super().load_state_dict(state_dict)
        self.start_iter = self.iter + 1
        try:
            self.model.load_state_dict(state_dict["weights"])
            self.optimizer.load_state_dict(state_dict["optimizer"])
        except (RuntimeError, ValueError) as error:
            raise InputError(
                f"the run in {self.output_dir} had another model, charset or choice of parts to "
                "train; resume it with the settings that started it"
            ) from error
        self.seed, self._elapsed = state_dict["seed"], state_dict["elapsed"]


def _replicate(model: TextModel) -> nn.Module:
    if comm.get_world_size() == 1:
        return model
    devices = [torch.cuda.current_device()] if model.device.type == "cuda" else None
    return DistributedDataParallel(model, device_ids=devices, broadcast_buffers=False)
