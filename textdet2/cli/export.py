"""`textdet2 export`."""

import argparse
from pathlib import Path

import textdet2
from textdet2.errors import InputError
from textdet2.model_zoo import DEFAULT_MODEL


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
    from textdet2.runtimes.exported import ExportedModel

    if args.output.is_dir() and any(args.output.iterdir()):
        try:
            ExportedModel.load(args.output)
        except InputError:
            raise InputError(f"{args.output} holds other files; choose a new folder") from None
    cfg = textdet2.get_config(args.model, ["MODEL.DEVICE", "cpu"])
    if args.checkpoint is not None:
        cfg.MODEL.WEIGHTS = str(args.checkpoint)
    from textdet2.runtimes.export import export_model

    export_model(cfg).save(args.output)
    print(f"wrote {args.output}; use it with --model {args.output}")
    return 0
