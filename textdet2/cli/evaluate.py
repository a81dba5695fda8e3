"""`textdet2 evaluate`: score predictions against labels."""

from __future__ import annotations

import argparse
import json
import logging
from dataclasses import asdict
from typing import TYPE_CHECKING

from textdet2.errors import InputError

if TYPE_CHECKING:
    from textdet2.document import Page
    from textdet2.io.formats import Labels
    from textdet2.metrics import Scorer

    Pairs = list[tuple[Page, Page | None]]

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("truth", help="a label file, folder or zip, or a benchmark split such as totaltext_test")
    add("predictions", help="a result file, folder or zip, such as the output of `textdet2 spot`")
    add(
        "--protocol",
        metavar="NAME",
        help="iou, totaltext-deteval, icdar2013-deteval, td500, end-to-end, word-spotting or "
        "recognition (default: a benchmark split's own; recognition for word crops; else iou)",
    )
    add("--json", action="store_true", help="print precision, recall and hmean, each 0 to 1")
    add("--common-images", action="store_true", help="leave out images that either side lacks")
    add("--min-score", type=float, metavar="S", help="leave out detections with a lower score")
    add("--no-exif", dest="exif", action="store_false", help="the labels ignore EXIF rotation")
    add("--truth-format", metavar="NAME", help="default: told by content")
    add("--predictions-format", metavar="NAME", help="default: told by content")

    add = parser.add_argument_group("outlines").add_argument
    add("--iou", type=float, default=0.5, metavar="T", help="IoU threshold (default: 0.5)")
    add(
        "--area-thresholds",
        type=float,
        nargs=2,
        metavar=("TR", "TP"),
        help="DetEval's area recall and precision (default: Total-Text 0.7 0.6, ICDAR2013 0.8 0.4)",
    )
    add(
        "--quads",
        action=argparse.BooleanOptionalAction,
        help="reduce detections to rectangles (default: for icdar2015, td500 and tr400 splits)",
    )
    add(
        "--boxes",
        action=argparse.BooleanOptionalAction,
        help="reduce all outlines to upright boxes (default: for icdar2013 and cocotext splits)",
    )

    add = parser.add_argument_group("text").add_argument
    add("--ignore-punctuation", action="store_true", help="compare only letters and digits")
    add("--case-sensitive", action="store_true", help="tell upper from lower case")
    add("--lexicon", help="`full`, a word list, or a folder or zip with a list for each image")
    add("--lexicon-pairs", action="store_true", help="each line is an entry and its true spelling")
    add(
        "--max-distance",
        type=float,
        default=1.5,
        metavar="D",
        help="drop readings this far from every entry (default: 1.5; inf keeps all)",
    )


def run(args: argparse.Namespace) -> int:
    from textdet2.io.formats import parse_labels
    from textdet2.metrics import pair_pages

    truth = parse_labels(args.truth, args.truth_format, exif=args.exif)
    predictions = parse_labels(args.predictions, args.predictions_format, results=True)
    protocol = _choose_protocol(args, truth)
    _check_content(protocol, truth, predictions)
    if args.min_score is not None:
        _drop_unsure(predictions, args.min_score)
    truths = [page for page in truth.pages if page.error is None]
    pairs = pair_pages(truths, predictions.pages, allow_extra=args.common_images)
    if args.common_images:
        pairs = [(page, found) for page, found in pairs if found and found.error is None]
    pairs = _align(pairs, truth)
    tally = protocol.pool(pairs)

    if args.json:
        counts = {"images": len(pairs), **asdict(tally)}
        print(json.dumps({**tally.scores(), "protocol": protocol.name, **counts}))
    else:
        print(
            f"{protocol}: {len(pairs)} images, {tally.truths} words, {tally.detections} detections"
        )
        scores = {"accuracy": tally.recall} if protocol.name == "recognition" else tally.scores()
        print("  ".join(f"{name} {score:.4f}" for name, score in scores.items()))
    return 0


def _choose_protocol(args: argparse.Namespace, truth: Labels) -> Scorer:
    from textdet2.io.formats.benchmarks import SPLITS
    from textdet2.metrics import Scorer
    from textdet2.metrics.lexicons import load_lexicons

    name, quads, boxes = "recognition" if truth.crops else "iou", False, False
    if args.truth in SPLITS:
        benchmark, _ = SPLITS[args.truth]
        name, quads, boxes = benchmark.protocol, benchmark.quads, benchmark.boxes
    return Scorer(
        args.protocol or name,
        iou=args.iou,
        area_thresholds=args.area_thresholds and tuple(args.area_thresholds),
        quads=quads if args.quads is None else args.quads,
        boxes=boxes if args.boxes is None else args.boxes,
        case_sensitive=args.case_sensitive,
        ignore_punctuation=args.ignore_punctuation,
        lexicon=args.lexicon and load_lexicons(args.lexicon, truth.pages, args.lexicon_pairs),
        max_distance=args.max_distance,
    )


def _check_content(protocol: Scorer, truth: Labels, predictions: Labels) -> None:
    """Refuse what could only score zero."""
    from textdet2.metrics.protocols import TEXT_PROTOCOLS

    if not any(page.words for page in truth.pages):
        raise InputError(f"{truth.path}: holds no words to score against")
    for labels in (truth, predictions):
        words = [word for page in labels.pages for word in page.words]
        if protocol.name != "recognition" and not all(len(word.polygon) for word in words):
            raise InputError(f"{labels.path}: holds no outlines; use --protocol recognition")
        if protocol.name in TEXT_PROTOCOLS and words and not any(word.text for word in words):
            raise InputError(f"{labels.path}: holds no text, which {protocol.name} compares")


def _drop_unsure(predictions: Labels, min_score: float) -> None:
    for page in predictions.pages:
        if any(word.score is None for word in page.words):
            raise InputError(f"--min-score needs scores, and a word of {page.image} has none")
        page.words = [word for word in page.words if (word.score or 0) >= min_score]


def _align(pairs: Pairs, truth: Labels) -> Pairs:
    """Put predictions in the labels' coordinates, and warn of what will cost them."""
    from textdet2.io.formats.locate import ImageFinder
    from textdet2.io.formats.orientation import to_stored_pixels

    finder = ImageFinder(truth.path, truth.images)
    aligned, absent, resized = [], [], []
    for page, found in pairs:
        if found is None or found.error is not None:
            absent.append(page.image)
        elif found.width and not truth.exif and (image := finder.find(found.image)):
            found = to_stored_pixels(found, image)
        elif not _share_frame(page, found):
            resized.append(page.image)
        aligned.append((page, found))
    for images, problem in (
        (absent, "have no prediction, so their words count as missed (see --common-images)"),
        (resized, "seem labelled at another size or rotation than predicted (see --no-exif)"),
    ):
        if images:
            logger.warning(
                "%d of %d images, such as %s, %s", len(images), len(pairs), images[0], problem
            )
    return aligned


def _share_frame(truth: Page, prediction: Page) -> bool:
    size = prediction.width, prediction.height
    if None in size:
        return True
    if truth.width:
        return (truth.width, truth.height) == size
    return not any(len(w.polygon) and (w.polygon.min(axis=0) > size).any() for w in truth.words)
