"""COCO-Text, versions 1 and 2. Illegible and non-English words are don't-care."""

from typing import Any

from textdet2.document import Page
from textdet2.io.formats.coco import parse_tables
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import Log


def read(file: LabelFile, log: Log, subset: str | None = None) -> list[Page]:
    """Read every image, or those of one `subset`: "train" or "val"."""
    data = file.json()
    images = [image for image in data["imgs"].values() if subset in (None, image.get("set"))]
    left_out = {image["id"] for image in data["imgs"].values()} - {image["id"] for image in images}
    annotations = (_to_coco(a) for a in data["anns"].values() if a["image_id"] not in left_out)
    return parse_tables(file, images, annotations, log)


def _to_coco(annotation: dict[str, Any]) -> dict[str, Any]:
    outline = annotation.get("mask") or annotation.get("polygon") or []
    is_cut = len(outline) % 2 and not isinstance(outline[0], list)
    return {
        **annotation,
        "segmentation": None if is_cut else outline,  # Without one, the box counts.
        "iscrowd": annotation.get("legibility") != "legible"
        or annotation.get("language") == "not english",
    }
