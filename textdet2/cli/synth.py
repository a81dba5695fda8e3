"""`textdet2 synth`."""

import argparse
import os
from pathlib import Path

_MAX_DEFAULT_WORKERS = 8  # each holds its own glyph cache


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add(
        "--kind",
        choices=("scene", "document", "word", "line", "sign"),
        default="scene",
        help="signs on pictures (the default), pages, or crops of a word, a printed line or a sign",
    )
    add("--count", type=int, default=100, metavar="N", help="images (default: %(default)s)")
    for name, what in (
        ("--fonts", "font files or folders (default: those installed)"),
        ("--words", "UTF-8 word lists or running text (default: built in)"),
        ("--texts", "UTF-8 prose or source code for printed lines to quote"),
        ("--backgrounds", "photos without text, or folders (default: generated)"),
    ):
        add(name, type=Path, nargs="+", action="extend", default=[], metavar="PATH", help=what)
    add(
        "--charset",
        metavar="NAME|FILE",
        help="draw only these characters (default: those of --words, else latin)",
    )
    add(
        "--size",
        type=int,
        nargs=2,
        default=(640, 640),
        metavar=("WIDTH", "HEIGHT"),
        help="of scenes and documents (default: 640 640)",
    )
    add(
        "--word-height",
        type=float,
        nargs=2,
        metavar=("MIN", "MAX"),
        help="of capitals in scenes and documents, in pixels (default: 8 80)",
    )
    add(
        "--word-count",
        type=int,
        nargs=2,
        metavar=("MIN", "MAX"),
        help="words in a scene (default: 4 30)",
    )
    add("--curved", type=float, metavar="SHARE", help="of signs that are bent (default: 0.3)")
    add("--seed", type=int, default=0, metavar="N", help="(default: %(default)s)")
    add(
        "--workers",
        type=int,
        default=min(os.cpu_count() or 1, _MAX_DEFAULT_WORKERS),
        metavar="N",
        help="processes (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    from textdet2.synth import Synthesizer
    from textdet2.synth.dataset import write_dataset
    from textdet2.text.charset import Charset

    charset = None if args.charset is None else Charset.load(args.charset)
    given = {key: vars(args)[key] for key in ("word_height", "word_count", "curved", "texts")}
    settings = {key: value for key, value in given.items() if value is not None}
    synthesizer = Synthesizer(args.fonts, args.words, args.backgrounds, charset, **settings)
    width, height = args.size
    labels = write_dataset(
        synthesizer, args.output, args.kind, args.count, (height, width), args.seed, args.workers
    )
    print(f"wrote {labels}, the labels of {args.count} images")
    return 0
