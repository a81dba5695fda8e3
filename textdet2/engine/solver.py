"""The optimizer, the learning-rate schedule, and which parameters they leave alone."""

import time
from collections import defaultdict
from collections.abc import Sequence

import torch
from detectron2.config import CfgNode
from detectron2.utils import comm
from fvcore.common.param_scheduler import CosineParamScheduler, PolynomialDecayParamScheduler
from torch import nn

from textdet2.engine.muon import Muon
from textdet2.errors import InputError

SCHEDULES = ("WarmupPolyLR", "WarmupCosineLR", "WarmupMultiStepLR")


def build_optimizer(cfg: CfgNode, model: nn.Module) -> torch.optim.Optimizer:
    """An optimizer whose groups carry an "lr_factor". Norms and biases have their own decay."""
    solver = cfg.SOLVER
    factors = {"": 1.0, **dict(solver.LR_FACTORS)}
    _check_prefixes(model, list(factors), "LR_FACTORS")
    members = defaultdict(list)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            factor = factors[max((p for p in factors if name.startswith(p)), key=len)]
            decay = solver.WEIGHT_DECAY if parameter.ndim > 1 else solver.WEIGHT_DECAY_NORM
            members[factor, decay].append(parameter)
    if not members:
        raise InputError("every parameter is frozen: there is nothing to train")
    groups = [
        {"params": parameters, "lr_factor": factor, "weight_decay": decay}
        for (factor, decay), parameters in members.items()
    ]
    if solver.OPTIMIZER == "SGD":
        return torch.optim.SGD(groups, solver.BASE_LR, solver.MOMENTUM, nesterov=solver.NESTEROV)
    if solver.OPTIMIZER == "Muon":
        return Muon(groups, solver.MOMENTUM, lr=solver.BASE_LR, betas=solver.BETAS)
    if solver.OPTIMIZER in ("Adam", "AdamW"):
        adam = torch.optim.Adam if solver.OPTIMIZER == "Adam" else torch.optim.AdamW
        return adam(groups, solver.BASE_LR, solver.BETAS, fused=True)
    raise InputError(f"SOLVER.OPTIMIZER is {solver.OPTIMIZER!r}; use AdamW, Adam, SGD or Muon")


def freeze(model: nn.Module, prefixes: Sequence[str]) -> None:
    """Stop the named parts from changing.

    Norm layers are put in evaluation mode and not replaced, since timm fuses activations into
    them. A later `model.train()` undoes that.
    """
    _check_prefixes(model, prefixes, "FREEZE")
    for name, parameter in model.named_parameters():
        if name.startswith(tuple(prefixes)):
            parameter.requires_grad_(False)
    for norm in find_norms(model, prefixes):
        norm.eval()


def find_norms(model: nn.Module, prefixes: Sequence[str]) -> list[nn.Module]:
    """The layers of the named parts that keep batch statistics."""
    _check_prefixes(model, prefixes, "FREEZE_NORM")
    return [
        module
        for name, module in model.named_modules()
        if hasattr(module, "running_mean") and f"{name}.".startswith(tuple(prefixes))
    ]


class Schedule:
    """How far a run is, by iterations or by the clock, and the learning rate there."""

    def __init__(self, cfg: CfgNode) -> None:
        name = cfg.SOLVER.LR_SCHEDULER_NAME
        if name not in SCHEDULES:
            raise InputError(f"SOLVER.LR_SCHEDULER_NAME is {name!r}; use {', '.join(SCHEDULES)}")
        self._solver = cfg.SOLVER
        self.start()

    def start(self, elapsed: float = 0.0) -> None:
        """Start the clock at `elapsed` seconds."""
        self._origin = time.monotonic() - elapsed

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._origin

    def progress(self, iteration: int) -> float:
        """From 0 to 1. All processes must call this together, and get the same answer."""
        if not self._solver.MAX_MINUTES:
            return float(min(iteration / max(self._solver.MAX_ITER, 1), 1))
        return float(min(comm.all_gather(self.elapsed)[0] / (60 * self._solver.MAX_MINUTES), 1))

    def learning_rate(self, iteration: int, progress: float) -> float:
        solver = self._solver
        warm = min(iteration / solver.WARMUP_ITERS, 1) if solver.WARMUP_ITERS else 1
        warmup = solver.WARMUP_FACTOR + (1 - solver.WARMUP_FACTOR) * warm
        return float(solver.BASE_LR * warmup * self._decay(progress))

    def _decay(self, progress: float) -> float:
        solver = self._solver
        if solver.LR_SCHEDULER_NAME == "WarmupMultiStepLR":
            return float(solver.GAMMA ** sum(progress >= s / solver.MAX_ITER for s in solver.STEPS))
        fall = max(progress - solver.HOLD, 0) / max(1 - solver.HOLD, 1e-9)
        if solver.LR_SCHEDULER_NAME == "WarmupCosineLR":
            return float(CosineParamScheduler(1, solver.END_FACTOR)(fall))
        left = PolynomialDecayParamScheduler(1 - solver.END_FACTOR, solver.POLY_LR_POWER)(fall)
        return float(solver.END_FACTOR + left)


def _check_prefixes(model: nn.Module, prefixes: Sequence[str], key: str) -> None:
    names = list(model.state_dict())
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in names):
            raise InputError(f"SOLVER.{key}: no parameter's name starts with {prefix!r}")


def uses_bfloat16(cfg: CfgNode) -> bool:
    """Whether training runs under bfloat16 autocast, which is slow where it is emulated."""
    precision = cfg.SOLVER.PRECISION
    if precision not in ("auto", "bfloat16", "float32"):
        raise InputError(f"SOLVER.PRECISION is {precision!r}; use auto, bfloat16 or float32")
    if precision != "auto":
        return bool(precision == "bfloat16")
    if cfg.MODEL.DEVICE.startswith("cuda"):
        return torch.cuda.is_bf16_supported(including_emulation=False)
    has_instructions = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)  # It is not public.
    return cfg.MODEL.DEVICE == "cpu" and has_instructions()
