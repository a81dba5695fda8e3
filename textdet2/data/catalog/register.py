"""Entries in `DatasetCatalog` and `MetadataCatalog`. Files are read when a dataset is asked for.

The metadata of every entry:
    protocol: how it is scored unless the config says otherwise.
    quads: predictions are reduced to rectangles for scoring.
    crops: each image is one cropped word.
    lines: a label may be a whole line of words.
    case_sensitive, punctuated: its transcriptions can be trusted in these respects.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from detectron2.data import DatasetCatalog, MetadataCatalog

from textdet2.data.catalog.records import page_to_record
from textdet2.document import Page
from textdet2.io.formats import Labels, parse_labels
from textdet2.io.formats.benchmarks import SPLITS

Records = list[dict[str, Any]]


def register_builtin() -> None:
    """Register the benchmarks' splits, leaving alone any name that is taken already."""
    for name in SPLITS.keys() - DatasetCatalog.keys():
        benchmark, _ = SPLITS[name]
        register_labels(
            name,
            name,
            protocol=benchmark.protocol,
            quads=benchmark.quads,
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
    _register(
        name, partial(_load, partial(parse_labels, path, format, images, exif=exif)), **metadata
    )


def register_pages(name: str, pages: Sequence[Page], exif: bool = True, **metadata: Any) -> None:
    """Register pages that are in memory, replacing an entry of that name."""
    _register(name, partial(_to_records, pages, exif), **metadata)


def _register(name: str, load: Callable[[], Records], crops: bool = False, **metadata: Any) -> None:
    DatasetCatalog.pop(name, None)
    MetadataCatalog.pop(name, None)
    DatasetCatalog.register(name, load)
    defaults = {
        "thing_classes": ["text"],
        "evaluator_type": "text",
        "protocol": "recognition" if crops else "iou",
        "quads": False,
        "crops": crops,
        "case_sensitive": True,
        "punctuated": True,
    }
    MetadataCatalog.get(name).set(**(defaults | metadata))


def _load(parse: Callable[[], Labels]) -> Records:
    labels = parse()
    return _to_records(labels.attach_images(), labels.exif)


def _to_records(pages: Sequence[Page], exif: bool) -> Records:
    return [page_to_record(page, image_id, exif) for image_id, page in enumerate(pages)]
