"""Keeps a model file's config from building networks that its tensors cannot fill."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from detectron2.config import CfgNode
from torch import Tensor, nn

from textdet2.errors import InputError
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import count_values

# timm builds a classifier before it cuts it off, and fine-tuning may add layers and classes.
MAX_SPARE_PARAMETERS = 100_000_000
MAX_PARAMETER_TENSORS = 10_000


@contextmanager
def bounded_by_file(cfg: CfgNode) -> Iterator[None]:
    """Refuses, before their memory is touched, far more parameters than MODEL.FILE holds."""
    if not cfg.MODEL.FILE or cfg.MODEL.WEIGHTS:
        yield
        return
    path, thread, sizes = find_model(cfg.MODEL.FILE), threading.get_ident(), []
    limit = count_values(path) + MAX_SPARE_PARAMETERS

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
