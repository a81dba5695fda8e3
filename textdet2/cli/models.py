"""`textdet2 models`."""

import argparse

from textdet2.model_zoo import DEFAULT_MODEL, MODELS, find_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--paths", action="store_true", help="show each model's file instead")


def run(args: argparse.Namespace) -> int:
    for name, summary in MODELS.items():
        path = find_model(name)
        default = " (default)" * (name == DEFAULT_MODEL)
        about = path if args.paths else f"{path.stat().st_size / 1e6:4.1f} MB  {summary}{default}"
        print(f"{name:<16} {about}")
    return 0
