"""`textdet2 export`."""

import argparse
from contextlib import suppress
from pathlib import Path

from textdet2.errors import InputError
from textdet2.io.files import read_text
from textdet2.model_zoo import DEFAULT_MODEL
from textdet2.model_zoo.file import ModelInfo


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|FILE",
        help="a shipped model, a .safetensors file, or a YAML config (default: %(default)s)",
    )
    parser.add_argument("--checkpoint", type=Path, metavar="FILE", help="a .pth for that config")
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="a new folder, or an earlier export",
    )


def run(args: argparse.Namespace) -> int:
    from textdet2.spec import export

    _check_output(args.output)
    export(args.model, args.checkpoint).save(args.output)
    print(f"wrote {args.output}; use it with --model {args.output}")
    return 0


def _check_output(folder: Path) -> None:
    """It may hold an earlier export, or the graphs that a killed one left, and nothing else."""
    from textdet2.runtimes.exported import GRAPH_FILES, INFO_FILE

    if (folder / INFO_FILE).is_file():
        with suppress(InputError):
            ModelInfo.from_json(read_text(folder / INFO_FILE), folder)
            return
    leftovers = list(folder.glob(".*.partial"))
    graphs = [folder / name for name in GRAPH_FILES.values()]
    if set(folder.glob("*")) - {*leftovers, *graphs}:
        raise InputError(f"{folder} holds other files; choose a new folder")
    for path in leftovers:
        path.unlink()
