"""The options from which `spot` and `serve` make their `Reader`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2

from textdet2.model_zoo import DEFAULT_MODEL

if TYPE_CHECKING:
    from textdet2.reader import Reader


def add_reader_options(parser: argparse.ArgumentParser) -> None:
    group, names = parser.add_argument_group("reading"), []

    def add(flag: str, **details: Any) -> None:
        names.append(group.add_argument(flag, **details).dest)

    add(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|FILE",
        help="a shipped model, a .safetensors file or an exported folder (default: %(default)s)",
    )
    add(
        "--recognizer",
        metavar="NAME|PATH",
        help="read other scripts with this PP-OCR model: a Hugging Face name, folder or ONNX file",
    )
    add("--lexicon", type=Path, metavar="FILE", help="correct readings to these words, one a line")
    add("--allow", metavar="CHARS", help="read only these characters")
    add(
        "--upright", action="store_true", help="never read text as upside down, or a page as turned"
    )
    add(
        "--size",
        type=int,
        metavar="N",
        help="search at this short side (default: chosen by the text)",
    )
    add("--device", default="cpu", metavar="D", help="such as cuda (default: %(default)s)")
    add("--threads", type=int, metavar="N", help="use at most this many (default: every core)")
    add("--runtime", default="auto", help="auto (the fastest), openvino-fp32 or torch")
    parser.set_defaults(reader_options=names)


def reader_arguments(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in args.reader_options}


def make_reader(args: argparse.Namespace) -> "Reader":
    from textdet2.reader import Reader

    cv2.setNumThreads(1)  # its work here is small, and its idle threads would spin on our cores
    return Reader(**reader_arguments(args))
