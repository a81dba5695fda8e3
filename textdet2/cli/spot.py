"""`textdet2 spot`, `detect` and `recognize`."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from textdet2.errors import InputError
from textdet2.model_zoo import DEFAULT_MODEL, find_model

if TYPE_CHECKING:
    from textdet2.reader import Result, Task

FORMATS = ("text", "jsonl", "csv", "coco", "icdar", "paddle")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="images, or folders to search for images")
    add(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|FILE",
        help="a shipped model, a .safetensors file or an exported folder (default: %(default)s)",
    )
    add("--format", choices=FORMATS, default="text", help="of the results (default: %(default)s)")
    add(
        "--output", type=Path, metavar="FILE", help="write the results here, not to standard output"
    )
    add("--draw", type=Path, metavar="DIR", help="draw each result there, as NAME-words.png")
    add("--font", type=Path, metavar="FILE", help="the font to draw with")
    add("--lexicon", type=Path, metavar="FILE", help="correct readings to these words, one a line")
    add("--allow", metavar="CHARS", help="read only these characters")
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
    import cv2

    from textdet2.io.folders import list_files
    from textdet2.io.formats import write_pages
    from textdet2.io.sources import SUFFIXES
    from textdet2.reader import Reader

    images = list_files(args.paths, SUFFIXES, args.draw).files
    if not images:
        raise InputError(f"there are no images in {', '.join(args.paths)}")
    _check_output(
        args.output, [*images, find_model(args.model), args.lexicon, args.polygons, args.font]
    )
    cv2.setNumThreads(1)  # its work here is small, and its idle threads would spin on our cores
    reader = Reader(
        args.model,
        lexicon=args.lexicon,
        allow=args.allow,
        size=args.size,
        device=args.device,
        threads=args.threads,
        runtime=args.runtime,
    )
    task = args.command if args.polygons is None else _given_polygons(args.polygons, images)
    results = reader.map(_with_progress(images), task)
    if args.draw is not None:
        results = _drawn(results, args.draw, args.font, images)
    failures: list[str] = []
    write_pages(_reported(results, args.format, failures), args.format, args.output)
    return 1 if failures else 0


def _check_output(output: Path | None, inputs: list[Path | str | None]) -> None:
    from textdet2.io.sources import SUFFIXES

    if output is None or not output.exists():
        return
    for path in (Path(path) for path in inputs if path and Path(path).exists()):
        if output.samefile(path) or output.resolve().is_relative_to(path.resolve()):
            raise InputError(f"--output {output} would overwrite the input {path}")
    if output.suffix.lower() in SUFFIXES:
        raise InputError(f"--output {output} would overwrite an image")


def _given_polygons(path: str, images: list[Path]) -> "Task":
    """Looks up each page's polygons, less the don't-care ones, in a set of labels."""
    from textdet2.document import Page
    from textdet2.io.formats import parse_labels
    from textdet2.metrics.pairing import pair_pages

    labels = parse_labels(path).pages
    numbers = {label.page or 1 for label in labels}
    pages = [Page(str(image), page=number) for image in dict.fromkeys(images) for number in numbers]
    polygons = {
        (page.image, page.page): [word.polygon for word in label.words if not word.ignore]
        for label, page in pair_pages(labels, pages, allow_extra=True)
        if page is not None
    }
    if unlabelled := set(map(str, images)) - {image for image, _ in polygons}:
        raise InputError(f"{path} has no labels for {min(unlabelled)}")
    return lambda page: polygons.get((page.image, page.page or 1), [])


def _with_progress(images: list[Path]) -> Iterable[Path]:
    if len(images) == 1 or not sys.stderr.isatty():
        return images
    from tqdm import tqdm

    return tqdm(images, unit="image", leave=False)


def _reported(results: Iterable["Result"], format: str, failures: list[str]) -> Iterator["Result"]:
    from textdet2.io.formats import paddle

    for result in results:
        if format == "paddle":
            result.error = result.error or paddle.objection(result)
        if result.error is not None:
            failures.append(result.error)
            print(f"textdet2: {result.error}", file=sys.stderr)
        yield result


def _drawn(
    results: Iterable["Result"], folder: Path, font: Path | None, inputs: list[Path]
) -> Iterator["Result"]:
    """Saves each result's drawing under a name that no input or other drawing has."""
    from textdet2.io.files import atomic_write

    taken = {str(path.resolve()).casefold() for path in inputs}
    for result in results:
        if result.error is None:
            stem = Path(result.image).stem[:60] + (f"-page{result.page}" if result.page else "")
            path, copies = folder / f"{stem}-words.png", 1
            while str(path.resolve()).casefold() in taken:
                copies += 1
                path = folder / f"{stem}-words-{copies}.png"
            taken.add(str(path.resolve()).casefold())
            with atomic_write(path) as file:
                result.draw(font).save(file, "PNG", compress_level=1)
        yield result
