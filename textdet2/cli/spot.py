"""`textdet2 spot`, `detect` and `recognize`."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
from tqdm import tqdm

from textdet2.cli.spot_inputs import find_inputs, given_polygons
from textdet2.cli.spot_results import Delivery
from textdet2.document import Page
from textdet2.io.formats import WRITERS
from textdet2.io.sources import Remainder
from textdet2.model_zoo import DEFAULT_MODEL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="images and PDFs, or folders to search for them")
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
    add("--format", choices=WRITERS, default="text", help="of the results (default: %(default)s)")
    add(
        "--output", type=Path, metavar="FILE", help="write the results here, not to standard output"
    )
    add("--resume", action="store_true", help="keep what --output has, and read only the rest")
    add("--draw", type=Path, metavar="DIR", help="draw each result there, as NAME-words.png")
    add("--font", type=Path, metavar="FILE", help="the font to draw with")
    add("--lexicon", type=Path, metavar="FILE", help="correct readings to these words, one a line")
    add("--allow", metavar="CHARS", help="read only these characters")
    add(
        "--upright", action="store_true", help="never read text as upside down, or a page as turned"
    )
    add(
        "--polygons",
        metavar="LABELS",
        help="read the polygons of these labels instead of finding words",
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


def run(args: argparse.Namespace) -> int:
    from textdet2.reader import Reader

    inputs = find_inputs(args)
    delivery = Delivery(args, inputs.files)
    task = args.command if args.polygons is None else given_polygons(args.polygons, inputs.files)
    cv2.setNumThreads(1)  # its work here is small, and its idle threads would spin on our cores
    reader = Reader(
        args.model,
        recognizer=args.recognizer,
        lexicon=args.lexicon,
        allow=args.allow,
        size=args.size,
        upright=args.upright,
        device=args.device,
        threads=args.threads,
        runtime=args.runtime,
    )

    def read(files: Sequence[Remainder]) -> Iterable[Page]:
        # None shows the bar only on a terminal.
        progress = tqdm(files, unit="file", leave=False, disable=len(files) == 1 or None)
        return reader.map(progress, task)

    return 1 if delivery.run(read) or inputs.errors else 0
