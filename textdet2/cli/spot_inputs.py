"""What `textdet2 spot` reads: its files, and any polygons that it is given."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from textdet2.cli.messages import say
from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.drawing_folder import is_drawing
from textdet2.io.folders import Listing, list_files
from textdet2.io.formats import parse_labels
from textdet2.io.sources import SUFFIXES
from textdet2.metrics.pairing import pair_pages
from textdet2.model_zoo import find_model

if TYPE_CHECKING:
    from textdet2.reader import Task


def find_inputs(args: argparse.Namespace) -> Listing:
    """Lists the files, says what is left out, and refuses mistaken paths before any work."""
    for path in args.paths:
        if not os.path.lexists(path):
            raise InputError(f"{path}: no such file or folder")
    listing = list_files(args.paths, SUFFIXES, skip=args.draw)
    if args.resume and args.draw:  # The earlier run may have drawn among its images.
        listing.files = [path for path in listing.files if not is_drawing(path, args.draw)]
    for error in listing.errors:
        say(error)
    if skipped := listing.skipped:
        say(f"skipped as hidden or not an image: {len(skipped)}, such as {skipped[-1]}")
    if not listing.files:
        raise InputError(f"there are no images in {', '.join(args.paths)}")
    others = [find_model(args.model), args.lexicon, args.polygons, args.font]
    _protect([*listing.files, *map(Path, filter(None, others))], args.output)
    return listing


def _protect(inputs: list[Path], output: Path | None) -> None:
    if output is None or not output.exists():
        return
    for path in filter(os.path.exists, inputs):
        if output.samefile(path) or output.resolve().is_relative_to(path.resolve()):
            raise InputError(f"--output {output} would overwrite the input {path}")
    if output.suffix.lower() in SUFFIXES:
        raise InputError(f"--output {output} would overwrite an image or document")


def given_polygons(path: str, images: list[Path]) -> "Task":
    """Looks up each page's polygons, less the don't-care ones, in a set of labels."""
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
