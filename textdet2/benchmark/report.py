"""Runs the measurements and prints them as Markdown tables."""

import argparse
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from textdet2.benchmark.contenders import CONTENDERS, cold_start_arguments
from textdet2.benchmark.measure import Timing, time_cold_start, time_images
from textdet2.benchmark.pages import draw_dense_page
from textdet2.errors import InputError
from textdet2.io.formats import read_labels
from textdet2.io.records import Page
from textdet2.metrics import evaluate
from textdet2.model_zoo import DEFAULT_MODEL


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Time textdet2 beside RapidOCR.")
    add = parser.add_argument
    add(
        "--labels",
        default="totaltext_test",
        help="a benchmark split or any labels (default: %(default)s)",
    )
    add("--limit", type=int, metavar="N", help="use only the first N images")
    add(
        "--pages",
        type=int,
        default=3,
        metavar="N",
        help="dense pages to draw (default: %(default)s)",
    )
    add("--model", default=DEFAULT_MODEL, metavar="NAME|FILE")
    add("--contenders", nargs="+", choices=list(CONTENDERS), default=list(CONTENDERS))
    args = parser.parse_args(argv)
    if any("rapidocr" in name for name in args.contenders) and find_spec("rapidocr") is None:
        parser.error("the comparison needs `pip install rapidocr onnxruntime`")
    try:
        sets = {args.labels: read_labels(args.labels)[: args.limit]}
    except InputError as error:
        parser.error(str(error))
    with tempfile.TemporaryDirectory() as folder:
        if pages := [draw_dense_page(Path(folder, f"{i}.png"), i) for i in range(args.pages)]:
            sets["dense pages"] = pages
        _report_images(args.contenders, args.model, sets)
    _report_cold_starts(args.contenders, args.model, sets[args.labels][0].image)


def _report_images(contenders: list[str], model: str, sets: dict[str, list[Page]]) -> None:
    images = [[page.image for page in pages] for pages in sets.values()]
    timings = {name: time_images(name, model, images) for name in contenders}
    for i, (title, truths) in enumerate(sets.items()):
        print(f"\n{title}, {len(truths)} images; F at IoU 0.5, case and punctuation ignored\n")
        _print_header("ms an image", f"over {contenders[0]}", "detection F", "end-to-end F")
        for name in contenders:
            timing = timings[name][i]
            ratio = timing.milliseconds / timings[contenders[0]][i].milliseconds
            _print_row(name, f"{timing.milliseconds:.1f}", f"{ratio:.2f}", *_scores(truths, timing))


def _scores(truths: list[Page], timing: Timing) -> list[str]:
    detection = evaluate(truths, timing.pages, "iou")
    reading = evaluate(truths, timing.pages, "end-to-end", ignore_punctuation=True)
    return [f"{100 * tally.hmean:.1f}" for tally in (detection, reading)]


def _report_cold_starts(contenders: list[str], model: str, image: str) -> None:
    print(f"\nFrom a cold start to the words of {Path(image).name}\n")
    _print_header("seconds", "peak MB")
    for name in contenders:
        if arguments := cold_start_arguments(name, model, image):
            seconds, megabytes = time_cold_start(arguments)
            _print_row(name, f"{seconds:.2f}", f"{megabytes:.0f}")


def _print_header(*titles: str) -> None:
    _print_row("", *titles)
    _print_row("---", *("--:" for _ in titles))


def _print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
