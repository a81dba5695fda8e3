"""Runs the measurements and prints them as Markdown tables."""

import argparse
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from benchmarking.contenders import CONTENDERS, cold_start_arguments
from benchmarking.measure import Images, Timing, time_cold_start, time_images
from benchmarking.pages import draw_dense_page
from benchmarking.scores import score_pages
from textdet2.errors import InputError
from textdet2.io.formats import Labels, parse_labels, write_pages
from textdet2.io.formats.benchmarks import SPLITS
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
    add("--output", type=Path, metavar="DIR", help="keep the results, for `textdet2 evaluate`")
    add("--contenders", nargs="+", choices=list(CONTENDERS), default=list(CONTENDERS))
    args = parser.parse_args(argv)
    if any("rapidocr" in name for name in args.contenders) and find_spec("rapidocr") is None:
        parser.error("the comparison needs `pip install rapidocr onnxruntime`")
    try:
        labels = parse_labels(args.labels)
        labels.pages = labels.attach_images()[: args.limit]
    except InputError as error:
        parser.error(str(error))
    sets = {args.labels: labels}
    with tempfile.TemporaryDirectory() as folder:
        if pages := [draw_dense_page(Path(folder, f"{i}.png"), i) for i in range(args.pages)]:
            sets["dense pages"] = Labels(pages, Path(folder), "jsonl")
        images = [Images([page.image for page in s.pages], s.crops) for s in sets.values()]
        timings = {name: time_images(name, args.model, images) for name in args.contenders}
        for i, (title, truth) in enumerate(sets.items()):
            _report_images(title, truth, {name: timings[name][i] for name in timings})
    if args.output:
        for name, (timing, *_) in timings.items():
            write_pages(timing.pages, "jsonl", args.output / f"{name}.jsonl")
    _report_cold_starts(args.contenders, args.model, labels.pages[0].image)


def _report_images(title: str, truth: Labels, timings: dict[str, Timing]) -> None:
    has_case = title not in SPLITS or SPLITS[title][0].case_sensitive
    scores = {name: score_pages(truth, timing.pages, has_case) for name, timing in timings.items()}
    first = next(iter(timings))
    print(f"\n{title}, {len(truth.pages)} images; only 'exactly' counts case and punctuation\n")
    _print_header("ms an image", f"over {first}", *scores[first])
    for name, timing in timings.items():
        ratio = timing.milliseconds / timings[first].milliseconds
        percents = (f"{100 * score:.1f}" for score in scores[name].values())
        _print_row(name, f"{timing.milliseconds:.1f}", f"{ratio:.2f}", *percents)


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
