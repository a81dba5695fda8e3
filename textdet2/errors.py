"""The errors that a user can mend. The command line prints each as one line."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType


class InputError(ValueError):
    """An image, label, model file or option is unusable. The message names the cause."""


class MissingDependencyError(ImportError):
    """The work needs packages that `pip install` does not bring."""

    def __init__(self, packages: Sequence[str]) -> None:
        super().__init__(
            f"this needs {' and '.join(packages)}. Get Detectron2 and the rest with "
            "`conda install -c conda-forge detectron2 timm onnx`, or run `make env` in a clone "
            "of textdet2. Only models from `textdet2 export` run without them."
        )


def import_extra(module: str, extra: str) -> ModuleType:
    """Imports a module that one of the package's extras brings, or says how to get it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f'this needs the `{extra}` extra: pip install "textdet2[{extra}]" ({error})'
        ) from None
