"""`textdet2 spot`, `detect` and `recognize`."""

import argparse
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from textdet2.cli.reader_options import add_reader_options, make_reader, reader_arguments
from textdet2.cli.spot_inputs import find_inputs, given_polygons
from textdet2.cli.spot_results import Delivery
from textdet2.document import Page
from textdet2.io.formats import WRITERS
from textdet2.io.sources import FRAME_RATE, Remainder, check_frame_rate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="images, PDFs and videos, or folders to search")
    add("--format", choices=WRITERS, default="text", help="of the results (default: %(default)s)")
    add(
        "--output", type=Path, metavar="FILE", help="write the results here, not to standard output"
    )
    add("--resume", action="store_true", help="keep what --output has, and read only the rest")
    add("--draw", type=Path, metavar="DIR", help="draw each result there, as NAME-words.png")
    add("--font", type=Path, metavar="FILE", help="the font to draw with")
    add(
        "--polygons",
        metavar="LABELS",
        help="read the polygons of these labels instead of finding words",
    )
    add("--videos", action="store_true", help="in a folder, read the videos beside its images")
    add(
        "--frame-rate",
        type=float,
        default=FRAME_RATE,
        metavar="N",
        help="sample this many frames in a second of video (default: %(default)g)",
    )
    add("--scheduler", metavar="ADDRESS", help="read on this Dask cluster; or its scheduler file")
    add_reader_options(parser)


def run(args: argparse.Namespace) -> int:
    check_frame_rate(args.frame_rate)
    inputs = find_inputs(args)
    delivery = Delivery(args, inputs.files)
    task = args.command if args.polygons is None else given_polygons(args.polygons, inputs.files)
    count = len(inputs.files)
    with ExitStack() as stack:
        # None shows the bar only on a terminal.
        bar = partial(tqdm, total=count, unit="file", leave=False, disable=count == 1 or None)
        if args.scheduler is None:
            reader = make_reader(args)

            def read(files: Iterable[Remainder]) -> Iterable[Page]:
                return reader.map(bar(files), task, frame_rate=args.frame_rate)

        else:
            from textdet2.cluster.client import ClusterReader, connect

            client = stack.enter_context(connect(args.scheduler))
            cluster = ClusterReader(client, **reader_arguments(args))

            def read(files: Iterable[Remainder]) -> Iterable[Page]:
                by_file = cluster.map(files, task, frame_rate=args.frame_rate)
                return chain.from_iterable(bar(by_file))

        return 1 if delivery.run(read) or inputs.errors else 0
