"""Finds a PP-OCR recognition model, and the dictionary that says what its classes mean."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from textdet2.errors import InputError, import_extra
from textdet2.io.files import read_text
from textdet2.runtimes.openvino import describe_graph

GRAPH_FILE, CONFIG_FILE = "inference.onnx", "inference.yml"

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_USUAL_HEIGHT = 48


@dataclass(frozen=True)
class PPOCRModel:
    """A recognition graph.

    Attributes:
        height: of the crops that it takes.
        entries: the text of each class after CTC's blank.
    """

    graph: Path
    height: int
    entries: list[str]

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> "PPOCRModel":
        """From a folder, an ONNX file, or the name of a model on the Hugging Face Hub."""
        graph = _find_graph(source)
        inputs, outputs, metadata = describe_graph(graph)
        if [*map(len, inputs), *map(len, outputs)] != [4, 3] or inputs[0][1] != 3:
            raise InputError(f"{graph} is not a PP-OCR recognition model")
        (_, _, height, width), (_, _, classes) = inputs[0], outputs[0]
        if width is not None:
            raise InputError(f"{graph} takes one width only; export it with a dynamic width")
        if "character" in metadata:
            entries, stated = re.split(r"\r?\n", metadata["character"].rstrip("\r\n")), None
        else:
            entries, stated = _read_config(graph.with_name(CONFIG_FILE))
        if classes != len(entries) + 1:  # Most models have the space as a last, unlisted class.
            entries.append(" ")
        if classes not in (None, len(entries) + 1):
            raise InputError(
                f"{graph} has {classes} classes, but its dictionary {len(entries) - 1} characters"
            )
        return cls(graph, height or stated or _USUAL_HEIGHT, entries)


def _find_graph(source: str | os.PathLike[str]) -> Path:
    path = Path(source)
    if path.is_file():
        return path
    if path.is_dir():
        if not (path / GRAPH_FILE).is_file():
            raise InputError(f"{path} has no {GRAPH_FILE}; get the model's ONNX form")
        return path / GRAPH_FILE
    # A mistyped path must not be sent to the Hub.
    is_path = not isinstance(source, str) or path.suffix == ".onnx" or path.parent.exists()
    if is_path or not _HUB_NAME.fullmatch(str(source)):
        raise InputError(
            f"the recognizer {source} is no file or folder, nor a Hugging Face name "
            "such as PaddlePaddle/PP-OCRv6_small_rec_onnx"
        )
    return _download(str(source))


def _download(name: str) -> Path:
    """The graph in the Hub client's cache. Once it is there, the network is left alone."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    hub = import_extra("huggingface_hub", "ppocr")

    def fetch(cached: bool) -> Path:
        config = Path(hub.hf_hub_download(name, CONFIG_FILE, local_files_only=cached))
        commit = config.parent.name
        return Path(hub.hf_hub_download(name, GRAPH_FILE, revision=commit, local_files_only=cached))

    with suppress(FileNotFoundError):
        return fetch(cached=True)
    try:
        return fetch(cached=False)
    except Exception as error:  # What the client raises depends on its HTTP library.
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"cannot get {CONFIG_FILE} and {GRAPH_FILE} from {name} on Hugging Face: {reason}"
        ) from None


def _read_config(path: Path) -> tuple[list[str], int | None]:
    """The dictionary, and the crops' height if it is stated."""
    if not path.is_file():
        raise InputError(f"the recognizer carries no characters, and there is no {path}")
    yaml = import_extra("yaml", "ppocr")
    try:  # This loader leaves entries such as ~ and 1 as the strings that they are.
        config = yaml.load(read_text(path), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        entries = config["PostProcess"]["character_dict"]
        steps = config.get("PreProcess", {}).get("transform_ops", [])
        shapes = [step["RecResizeImg"]["image_shape"] for step in steps if "RecResizeImg" in step]
        height = int(shapes[0][1]) if shapes else None
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            raise TypeError
    except (yaml.YAMLError, LookupError, TypeError, AttributeError, ValueError):
        raise InputError(f"{path} does not describe a PP-OCR recognition model") from None
    return entries, height
