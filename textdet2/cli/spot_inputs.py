"""What `textdet2 spot` reads: its files, and any polygons that it is given."""

import argparse
import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from textdet2.cli.messages import say
from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.drawing_folder import is_drawing
from textdet2.io.folders import Listing, list_files
from textdet2.io.formats import parse_labels
from textdet2.io.given_polygons import GivenPolygons
from textdet2.io.sources import SUFFIXES, VIDEO_SUFFIXES
from textdet2.io.spill import PathList
from textdet2.metrics.pairing import pair_pages
from textdet2.model_zoo import find_model

_ALL_SUFFIXES = SUFFIXES | VIDEO_SUFFIXES


def find_inputs(args: argparse.Namespace) -> Listing:
    """Lists the files, says what is left out, and refuses mistaken paths before any work."""
    for path in args.paths:
        if not os.path.lexists(path):
            raise InputError(f"{path}: no such file or folder")
    listing = list_files(args.paths, _ALL_SUFFIXES if args.videos else SUFFIXES, skip=args.draw)
    if not listing.files:  # A folder of nothing but videos can only be meant for them.
        listing = list_files(args.paths, _ALL_SUFFIXES, skip=args.draw)
    if args.resume and args.draw:  # The earlier run may have drawn among its images.
        listing.files = PathList(path for path in listing.files if not is_drawing(path, args.draw))
    for error in listing.errors:
        say(error)
    if skipped := listing.skipped:
        say(f"skipped as hidden or not an image: {len(skipped)}, such as {max(skipped)}")
    if videos := sum(p.suffix.lower() in VIDEO_SUFFIXES and p.name[0] != "." for p in skipped):
        say(f"add --videos to read the videos among them too: {videos}")
    if not listing.files:
        raise InputError(f"there are no images in {', '.join(args.paths)}")
    others = [find_model(args.model), args.lexicon, args.polygons, args.font]
    _protect(chain(listing.files, map(Path, filter(None, others))), args.output)
    return listing


def _protect(inputs: Iterable[Path], output: Path | None) -> None:
    if output is None or not output.exists():
        return
    for path in filter(os.path.exists, inputs):
        if output.samefile(path) or output.resolve().is_relative_to(path.resolve()):
            raise InputError(f"--output {output} would overwrite the input {path}")
    if output.suffix.lower() in _ALL_SUFFIXES:
        raise InputError(f"--output {output} would overwrite an image or document")


def given_polygons(path: str, images: Iterable[Path]) -> GivenPolygons:
    """Looks up each page's polygons, less the don't-care ones, in a set of labels."""
    labels = parse_labels(path).pages
    numbers = {label.page or 1 for label in labels}
    pages = [Page(str(image), page=number) for image in dict.fromkeys(images) for number in numbers]
    polygons = GivenPolygons()
    for label, page in pair_pages(labels, pages, allow_extra=True):
        if page is not None:
            outlines = [word.polygon for word in label.words if not word.ignore]
            polygons.setdefault(page.image, {})[page.page or 1] = outlines
    if unlabelled := set(map(str, images)) - polygons.keys():
        raise InputError(f"{path} has no labels for {min(unlabelled)}")
    return polygons
