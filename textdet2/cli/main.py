"""Parses the command line, and turns the failures that a user can mend into one line."""

import argparse
import logging
import os
import sqlite3
import sys
from collections.abc import Sequence
from importlib import import_module

from textdet2 import __version__
from textdet2.cli.messages import say
from textdet2.errors import InputError, MissingDependencyError

# Each module has `add_arguments(parser)` and `run(args)`. Only the chosen one is imported.
COMMANDS = {
    "spot": ("spot", "find and read the words in images, PDFs and videos"),
    "detect": ("spot", "outline the words in images without reading them"),
    "recognize": ("spot", "read images that are each one cropped word or line"),
    "serve": ("serve", "read uploads over HTTP, and on a page in the browser"),
    "evaluate": ("evaluate", "score predictions against labels"),
    "train": ("train", "fine-tune a model on your own labels"),
    "inspect": ("inspect", "check, summarise and draw a dataset"),
    "synth": ("synth", "render labelled synthetic images"),
    "export": ("export", "write a model as ONNX graphs"),
    "models": ("models", "list the shipped models"),
}

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what shells report for SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command, and returns its exit status."""
    try:
        argv = sys.argv[1:] if argv is None else argv
        args = _build_parser(argv[0] if argv else None).parse_args(argv)
        logging.basicConfig(format="textdet2: %(message)s")
        status = args.run(args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (InputError, MissingDependencyError, OSError, sqlite3.OperationalError) as error:
        say(error)
        return 1


def _build_parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="textdet2", description="Find and read text of any shape in photos."
    )
    parser.add_argument("--version", action="version", version=f"textdet2 {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name == chosen:
            module = import_module(f"textdet2.cli.{module_name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
