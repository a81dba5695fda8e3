"""`textdet2 inspect`: check a dataset, summarise it and draw samples."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textdet2.errors import InputError

if TYPE_CHECKING:
    from textdet2.data.survey import Survey

_LISTED_FAULTS = 20
_LISTED_CHARACTERS = 300
_RARE = 10  # uses: too few to learn a character from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("labels", help="a label file, folder or zip, or a benchmark split such as totaltext_train")
    add("--images", metavar="DIR", help="the images' folder (default: found near the labels)")
    add("--format", metavar="NAME", help="the label format (default: told by content)")
    add("--no-exif", dest="exif", action="store_false", help="the labels ignore EXIF rotation")
    add("--draw", type=Path, metavar="DIR", help="draw the labels of some images into this folder")
    add("--samples", type=int, default=12, metavar="N", help="how many to draw (default: 12)")
    add("--json", action="store_true", help="print the summary and every fault as JSON")


def run(args: argparse.Namespace) -> int:
    from textdet2.data.survey import survey

    if args.samples < 1:
        raise InputError("--samples must be at least 1")
    result = survey(args.labels, args.format, args.images, args.exif)
    if not result.labels.pages and not result.errors:
        raise InputError(f"{args.labels}: lists no images")
    drawn = _draw(result, args.draw, args.samples) if args.draw else []
    if args.json:
        print(json.dumps({**result.to_dict(), "drawn": drawn}))
    else:
        encoding = sys.stdout.encoding or "utf-8"  # It may lack some of the labels' characters.
        for line in _describe(result.to_dict()):
            print(line.encode(encoding, "backslashreplace").decode(encoding))
        if args.draw:
            print(f"drew {len(drawn)} images into {args.draw}")
    return 1 if result.errors else 0


def _describe(summary: dict[str, Any]) -> Iterator[str]:
    yield "format       {format}".format(**summary) + " (word crops)" * summary["crops"]
    yield (
        "images       {images} ({images_found} found, {images_without_words} without words)\n"
        "words        {words} ({transcribed} transcribed), and {dont_care} don't-care regions"
    ).format(**summary)
    for key, unit in (("text_height", "pixels"), ("text_length", "characters")):
        if spread := ", ".join(f"{name} {value:g}" for name, value in summary[key].items()):
            yield f"{key.replace('_', ' ')}  {spread} {unit}"
    if characters := summary["characters"]:
        yield f"characters   {_list_characters(list(characters))}"
        if rare := [character for character, count in characters.items() if count < _RARE]:
            yield f"rare ones    {_list_characters(rare)}"
    for kind in ("errors", "warnings"):
        yield f"{kind:13}{len(summary[kind])}"
        yield from (f"  {fault}" for fault in summary[kind][:_LISTED_FAULTS])
        if len(summary[kind]) > _LISTED_FAULTS:
            yield "  ... --json lists them all"


def _list_characters(characters: list[str]) -> str:
    shown = "".join(
        c if c.isprintable() else ascii(c)[1:-1] for c in characters[:_LISTED_CHARACTERS]
    )
    return f"{len(characters)}: {shown}" + " ..." * (len(characters) > _LISTED_CHARACTERS)


def _draw(result: Survey, folder: Path, samples: int) -> list[str]:
    """Draw pages spread evenly over the dataset, and return the files."""
    from textdet2.io.drawing_folder import DrawingFolder

    pages = result.usable
    count = min(samples, len(pages))
    drawings = DrawingFolder(folder, (page.image for page in pages))
    drawn = []
    for page in (pages[i * len(pages) // count] for i in range(count)):
        try:
            drawings.save(page, path := drawings.take_name(page), result.labels.exif)
        except InputError as error:
            result.errors.append(str(error))
        else:
            drawn.append(str(path))
    return drawn
