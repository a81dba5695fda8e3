"""Pages as Detectron2's dataset dicts, and back."""

from typing import Any

import numpy as np
from detectron2.structures import BoxMode

from textdet2.document import Page, Word


def page_to_record(page: Page, image_id: int = 0, exif: bool = True) -> dict[str, Any]:
    """A standard dataset dict, with three more keys.

    `exif` says whether to turn the image by its EXIF orientation, `page` is the page of a
    multi-page file or None, and each annotation has a `text`. Don't-care regions are crowds.
    """
    return {
        "file_name": page.image,
        "image_id": image_id,
        "width": page.width,
        "height": page.height,
        "exif": exif,
        "page": page.page,
        "annotations": [_to_annotation(word) for word in page.words],
    }


def _to_annotation(word: Word) -> dict[str, Any]:
    flat = word.polygon.ravel().tolist()
    xs, ys = flat[::2], flat[1::2]
    return {
        "bbox": [min(xs), min(ys), max(xs), max(ys)],
        "bbox_mode": BoxMode.XYXY_ABS,
        # Detectron2 rejects polygons of under three points; pycocotools takes two for a box.
        "segmentation": [flat + flat[-2:] * (3 - len(xs))],
        "category_id": 0,
        "iscrowd": int(word.ignore),
        "text": word.text,
    }


def record_to_page(record: dict[str, Any]) -> Page:
    """The inverse of `page_to_record`."""
    words = [
        Word(
            np.array(annotation["segmentation"][0], float).reshape(-1, 2),
            annotation.get("text"),
            ignore=bool(annotation.get("iscrowd")),
        )
        for annotation in record.get("annotations", ())
    ]
    size = record.get("width"), record.get("height")
    return Page(record["file_name"], *size, words, page=record.get("page"))
