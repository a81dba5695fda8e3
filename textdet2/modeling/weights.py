"""Moves weights between models and model files, and keeps characters with their classes."""

import logging
import os
import unicodedata
from pathlib import Path
from typing import Any, ClassVar

import torch
from detectron2.config import CfgNode
from torch import Tensor, nn

from textdet2.config import stored_config
from textdet2.errors import InputError
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import ModelInfo, read_info, read_tensors, write_model
from textdet2.text.charset import Charset

logger = logging.getLogger(__name__)


class SymbolHead(nn.Module):
    """A module with weights for each character. Its state holds its charset, as code points.

    Weights of another charset would load without complaint whenever the sizes agree, and then
    write the wrong letters. This refuses them, whoever does the loading.
    """

    # The names of the parameters that have one slice for each class, and along which dimension.
    SYMBOL_TENSORS: ClassVar[dict[str, int]] = {}

    def __init__(self, charset: Charset) -> None:
        super().__init__()
        self.charset = charset
        self.code_points: Tensor
        code_points = torch.tensor([*map(ord, charset.characters)], dtype=torch.int32)
        self.register_buffer("code_points", code_points)

    def adapt(self, state: dict[str, Tensor], prefix: str) -> None:
        """Rewrites a state from another charset for this one.

        A new accented letter starts as its base letter, and any other new character untrained.
        """
        if prefix + "code_points" not in state:
            return
        theirs = {point: i for i, point in enumerate([0, *state[prefix + "code_points"].tolist()])}
        ours = [0, *self.code_points.tolist()]
        shared = [
            (i, theirs[source])
            for i, point in enumerate(ours)
            if (source := point if point in theirs else _base_letter(point)) in theirs
        ]
        targets, sources = torch.tensor(shared).T
        for name, dim in self.SYMBOL_TENSORS.items():
            if prefix + name not in state:
                continue
            own = self.get_parameter(name).detach().cpu().movedim(dim, 0).clone()
            given = state[prefix + name].movedim(dim, 0)
            if own.shape[1:] == given.shape[1:]:
                own[targets] = given[sources].to(own.dtype)
                state[prefix + name] = own.movedim(0, dim)
        state[prefix + "code_points"] = self.code_points

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        stored = state_dict.get(prefix + "code_points")
        if stored is not None and stored.tolist() != self.code_points.tolist():
            raise InputError(
                "the weights were trained for another charset than MODEL.CHARSET; to fine-tune "
                "them for this one, load them by MODEL.FILE with MODEL.PARTIAL_LOAD"
            )
        super()._load_from_state_dict(state_dict, prefix, *args)


def _base_letter(code_point: int) -> int:
    return ord(unicodedata.normalize("NFD", chr(code_point))[0])


def build_charset(cfg: CfgNode) -> Charset:
    """MODEL.CHARSET, or else the charset of MODEL.FILE, or else printable ASCII."""
    if cfg.MODEL.FILE and not cfg.MODEL.CHARSET:
        return read_info(find_model(cfg.MODEL.FILE)).charset
    return Charset.load(cfg.MODEL.CHARSET or "ascii")


def load_model_file(model: nn.Module, name_or_path: str, partial: bool = False) -> None:
    """Loads a model file, which may hold more parts than the model has.

    Args:
        partial: let the tensors that the file lacks, or has in another shape, stay as they are.
    """
    path = find_model(name_or_path)
    state = {name: torch.from_numpy(array) for name, array in read_tensors(path).items()}
    if partial:
        for name, module in model.named_modules():
            if isinstance(module, SymbolHead):
                module.adapt(state, f"{name}." if name else "")
    own = model.state_dict()
    fitting = {
        name: state[name] for name in own if name in state and state[name].shape == own[name].shape
    }
    if lacking := [name for name in own if name not in fitting]:
        message = f"{path} lacks, or has in another shape, {describe_tensors(lacking)}"
        if not partial:
            raise InputError(f"{message}; to train those, set MODEL.PARTIAL_LOAD")
        logger.info("%s; they start untrained", message)
    model.load_state_dict(fitting, strict=False)


def load_checkpoint_file(path: str | os.PathLike[str]) -> Any:
    """The tensors and plain values of a .pth file. No code in it runs."""
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # torch raises half a dozen types, by where the damage is
        reason = getattr(error, "strerror", None) or type(error).__name__
        raise InputError(f"{path} is not a checkpoint ({reason})") from None


def save_model(model: Any, cfg: CfgNode, path: str | os.PathLike[str]) -> None:
    """Writes a `TextModel` as one file for `--model`, `Reader` and `get_config`."""
    tensors = {name: tensor.cpu().numpy() for name, tensor in model.state_dict().items()}
    write_model(Path(path), ModelInfo(stored_config(cfg), model.charset), tensors)


def describe_tensors(names: list[str]) -> str:
    return f"{len(names)} tensors ({', '.join(names[:3])}{', ...' * (len(names) > 3)})"
