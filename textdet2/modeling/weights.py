"""Moves weights between models and model files, and keeps characters with their classes."""

import logging
import os
import unicodedata
from pathlib import Path
from typing import Any, ClassVar

import torch
from detectron2.config import CfgNode
from detectron2.modeling import build_model
from torch import Tensor, nn

from textdet2.config import architecture_of, get_config
from textdet2.config.stored import adopt_settings, load_checkpoint_file, stored_config
from textdet2.errors import InputError
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import ModelInfo, read_tensors, write_model
from textdet2.text.charset import UNKNOWN, Charset

logger = logging.getLogger(__name__)

_NEW_CLASS_HANDICAP = 5.0  # in logits, or a letter would share its probability with its new kin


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

        A new accented letter starts as its base letter, and one of a new script as `UNKNOWN`.
        """
        if prefix + "code_points" not in state:
            return
        theirs = {point: i for i, point in enumerate([0, *state[prefix + "code_points"].tolist()])}
        ours = [0, *self.code_points.tolist()]
        shared = [
            (i, theirs[source])
            for i, point in enumerate(ours)
            if (source := next((p for p in _kin(point) if p in theirs), None)) is not None
        ]
        targets, sources = torch.tensor(shared).T
        for name, dim in self.SYMBOL_TENSORS.items():
            if prefix + name not in state:
                continue
            own = self.get_parameter(name).detach().cpu().movedim(dim, 0).clone()
            given = state[prefix + name].movedim(dim, 0)
            if own.shape[1:] == given.shape[1:]:
                own[targets] = given[sources].to(own.dtype)
                if name.endswith("bias"):
                    own[[point not in theirs for point in ours]] -= _NEW_CLASS_HANDICAP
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


def _kin(code_point: int) -> list[int]:
    """A character, and those that the network would have written for it."""
    character = chr(code_point)
    base = unicodedata.normalize("NFKD", character)[0]
    return [*map(ord, character + base + UNKNOWN * character.isalpha())]


def read_state(name_or_path: str) -> dict[str, Tensor]:
    """The tensors of a model file."""
    tensors = read_tensors(find_model(name_or_path))
    return {name: torch.from_numpy(array) for name, array in tensors.items()}


def load_model_file(
    model: nn.Module, name_or_path: str, partial: bool = False, fresh: tuple[str, ...] = ()
) -> None:
    """Loads a model file, which may hold more parts than the model has.

    Args:
        partial: let the tensors that the file lacks, or has in another shape, stay as they are.
        fresh: those whose names start so stay as they are in any case.
    """
    path = find_model(name_or_path)
    state = read_state(name_or_path)
    if partial:
        for name, module in model.named_modules():
            if isinstance(module, SymbolHead):
                module.adapt(state, f"{name}." if name else "")
    own = model.state_dict()
    if unknown := [start for start in fresh if not any(name.startswith(start) for name in own)]:
        raise InputError(f"MODEL.FRESH: no tensor's name starts with {', '.join(unknown)}")
    own = {name: tensor for name, tensor in own.items() if not name.startswith(fresh)}
    fitting = {
        name: state[name] for name in own if name in state and state[name].shape == own[name].shape
    }
    if lacking := [name for name in own if name not in fitting]:
        message = f"{path} lacks, or has in another shape, {describe_tensors(lacking)}"
        if not partial:
            raise InputError(f"{message}; to train those, set MODEL.PARTIAL_LOAD")
        logger.info("%s; they start untrained", message)
    model.load_state_dict(fitting, strict=False)


def load_model(cfg: CfgNode) -> Any:
    """A config's `TextModel`, ready to predict with the weights of MODEL.FILE or MODEL.WEIGHTS."""
    architecture_of(cfg)
    model = build_model(cfg).eval()
    if path := cfg.MODEL.WEIGHTS:
        loaded = read_state(path) if path.endswith(".safetensors") else load_checkpoint_file(path)
        try:
            model.load_state_dict(loaded.get("model", loaded))
        except (RuntimeError, AttributeError):
            raise InputError(f"checkpoint {path} does not fit the config's model") from None
    model.check_weights()
    return model


def load_frozen(name_or_path: str, architecture: str) -> Any:
    """Part of a model file, as a teacher. Building it leaves the random state of a run alone."""
    keys = ["MODEL.META_ARCHITECTURE", architecture, "MODEL.DEVICE", "cpu"]
    with torch.random.fork_rng(devices=[]):
        return load_model(get_config(name_or_path, keys)).requires_grad_(False)


def describe_model(model: Any, cfg: CfgNode) -> ModelInfo:
    """What is stored beside the weights of a `TextModel` that was built from this config."""
    cfg = cfg.clone()
    adopt_settings(cfg)
    return ModelInfo(stored_config(cfg), model.charset, tuple(model.networks()))


def save_model(model: Any, cfg: CfgNode, path: str | os.PathLike[str]) -> None:
    """Writes a `TextModel` as one file for `--model`, `Reader` and `get_config`."""
    tensors = {name: tensor.cpu().numpy() for name, tensor in model.state_dict().items()}
    write_model(Path(path), describe_model(model, cfg), tensors)


def describe_tensors(names: list[str]) -> str:
    return f"{len(names)} tensors ({', '.join(names[:3])}{', ...' * (len(names) > 3)})"
