"""Keeps a model file's config from building networks that its tensors cannot fill."""

import threading
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from detectron2.config import CfgNode
from torch import Tensor, nn

from textdet2.errors import InputError
from textdet2.model_zoo import MODELS, find_model

# timm builds a classifier before it cuts it off, and fine-tuning may add layers and classes.
MAX_SPARE_PARAMETERS = 100_000_000
MAX_PARAMETER_TENSORS = 10_000


@contextmanager
def bounded_by_file(cfg: CfgNode) -> Generator[None]:
    """Refuses, before their memory is touched, far more parameters than the weights hold."""
    model = cfg.MODEL
    if not model.SETTINGS_FROM:
        yield
        return
    path, thread, sizes = model.SETTINGS_FROM, threading.get_ident(), []
    limit = sum(map(_most_values, filter(None, (model.FILE, model.WEIGHTS)))) + MAX_SPARE_PARAMETERS

    def count(module: nn.Module, name: str, parameter: Tensor) -> None:
        if threading.get_ident() == thread:  # The hook serves the whole process.
            sizes.append(parameter.numel())
            if len(sizes) > MAX_PARAMETER_TENSORS or sum(sizes) > limit:
                raise InputError(
                    f"{path}: its config asks for over {MAX_SPARE_PARAMETERS:,} parameters more "
                    f"than it holds, or for over {MAX_PARAMETER_TENSORS:,} tensors"
                )

    with nn.modules.module.register_module_parameter_registration_hook(count):
        yield


def _most_values(source: str) -> int:
    """How many numbers a file can hold. One that Detectron2 has yet to download holds none."""
    path = find_model(source) if source in MODELS else Path(source)
    return path.stat().st_size // 2 if path.is_file() else 0
