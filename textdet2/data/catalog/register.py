"""Entries in `DatasetCatalog` and `MetadataCatalog`. Files are read when a dataset is asked for.

The metadata of every entry:
    protocol: how it is scored unless the config says otherwise.
    quads, boxes: outlines are reduced to rectangles, or to upright boxes, for scoring.
    crops: each image is one cropped word.
    lines: a label may be a whole line of words.
    case_sensitive, punctuated: its transcriptions can be trusted in these respects.

Each record repeats the last four, for mappers, which do not know its dataset.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from detectron2.data import DatasetCatalog, MetadataCatalog

from textdet2.data.catalog.lazy import LazyRecords, Record
from textdet2.data.catalog.records import page_to_record
from textdet2.document import Page
from textdet2.io.formats.benchmarks import SPLITS
from textdet2.io.formats.labels import PackedLabels, open_labels
from textdet2.io.formats.orientation import to_shown_pixels

Records = Sequence[Record]

_RECORD_FLAGS = ("crops", "lines", "case_sensitive", "punctuated")


def register_builtin() -> None:
    """Register the benchmarks' splits, leaving alone any name that is taken already."""
    for name in SPLITS.keys() - DatasetCatalog.keys():
        benchmark, _ = SPLITS[name]
        register_labels(
            name,
            name,
            protocol=benchmark.protocol,
            quads=benchmark.quads,
            boxes=benchmark.boxes,
            crops=benchmark.protocol == "recognition",
            case_sensitive=benchmark.case_sensitive,
            punctuated=benchmark.punctuated,
            lines=benchmark.lines,
        )


def register_labels(
    name: str,
    path: str | Path,
    format: str | None = None,
    images: str | Path | None = None,
    exif: bool = True,
    **metadata: Any,
) -> None:
    """Register labels in any format that `parse_labels` reads, replacing an entry of that name."""
    _register(name, partial(_load, path, format, images, exif), **metadata)


def register_pages(name: str, pages: Sequence[Page], exif: bool = True, **metadata: Any) -> None:
    """Register pages that are in memory, replacing an entry of that name."""
    _register(name, partial(_to_records, pages, exif), **metadata)


def _register(
    name: str, load: Callable[[Record], Records], crops: bool = False, **metadata: Any
) -> None:
    DatasetCatalog.pop(name, None)
    MetadataCatalog.pop(name, None)
    defaults = {
        "thing_classes": ["text"],
        "evaluator_type": "text",
        "protocol": "recognition" if crops else "iou",
        "quads": False,
        "boxes": False,
        "crops": crops,
        "lines": False,
        "case_sensitive": True,
        "punctuated": True,
    }
    metadata = defaults | metadata
    MetadataCatalog.get(name).set(**metadata)
    DatasetCatalog.register(name, partial(load, {k: metadata[k] for k in _RECORD_FLAGS}))


def _load(
    path: str | Path, format: str | None, images: str | Path | None, exif: bool, flags: Record
) -> Records:
    labels = open_labels(path, format, images, exif)
    if isinstance(labels, PackedLabels):
        return LazyRecords(labels, flags)
    return _to_records(labels.attach_images(), labels.exif, flags)


def _to_records(pages: Sequence[Page], exif: bool, flags: Record) -> Records:
    """Detectron2 always turns an image by its EXIF tag, so labels that ignore it are turned too."""
    shown = pages if exif else map(to_shown_pixels, pages)
    return [page_to_record(page, image_id) | flags for image_id, page in enumerate(shown)]
