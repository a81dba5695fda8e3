"""Find and read text of any shape in photos.

The public names load on first use, so that `import textdet2` needs neither torch nor Detectron2.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from textdet2.errors import InputError, MissingDependencyError

if TYPE_CHECKING:
    from textdet2.config import add_textdet2_config, get_config
    from textdet2.reader import Reader

__version__ = "0.1.0"
MIN_TORCH = "2.5"
__all__ = ["InputError", "Reader", "add_textdet2_config", "get_config", "register"]


def register() -> None:
    """Adds the models and datasets to Detectron2's registries. Safe to repeat.

    Importing `get_config` or `add_textdet2_config` from this package does it too.
    """
    if missing := [name for name in ("torch", "detectron2", "timm") if find_spec(name) is None]:
        raise MissingDependencyError(missing)
    torch = import_module("torch")
    if torch.__version__ < MIN_TORCH:  # It compares as a version, not as a string.
        raise MissingDependencyError([f"torch {MIN_TORCH} or later"])
    if not hasattr(torch.jit, "script"):
        raise MissingDependencyError(["torch before 2.16, since Detectron2 uses torch.jit.script"])
    import_module("textdet2.modeling")
    import_module("textdet2.data.catalog").register_builtin()


def __getattr__(name: str) -> Any:
    if name == "Reader":
        return import_module("textdet2.reader").Reader
    if name in ("add_textdet2_config", "get_config"):
        register()
        return getattr(import_module("textdet2.config"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
