"""LabelMe: a JSON file an image. A shape's label is its transcription."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.names import image_name
from textdet2.io.formats.parsing import (
    Log,
    any_flag,
    box_coordinates,
    make_page,
    make_polygon,
    make_word,
)

_CLASS_NAME = "text"


def read(files: Sequence[LabelFile], log: Log) -> list[Page]:
    def read_page(file: LabelFile) -> Page:
        data = file.json()
        words = log.parse_each(file, data["shapes"], _parse_shape, "shape")
        return make_page(_image(file, data), words, data.get("imageWidth"), data.get("imageHeight"))

    return [page for file in files if (page := log.parse(file, file, read_page)) is not None]


def _image(file: LabelFile, data: dict[str, Any]) -> str:
    """The image's name. Where only its embedded copy is at hand, the label file is the image."""
    name, path = data.get("imagePath") or image_name(file.location), Path(file.location)
    beside = path.parent / name.replace("\\", "/")
    is_embedded = data.get("imageData") and path.is_file() and not os.path.isfile(beside)  # noqa: PTH113
    return str(path.absolute()) if is_embedded else name


def _parse_shape(shape: dict[str, Any]) -> Word:
    kind, outline = shape.get("shape_type") or "polygon", shape["points"] or []
    if kind == "rectangle":
        corners = make_polygon(outline)
        outline = box_coordinates(*corners.min(axis=0), *corners.max(axis=0))
    elif kind not in ("polygon", "rotation", "quadrilateral", "oriented_rectangle"):
        raise ValueError(f"a {kind} does not outline text; draw a polygon or a rectangle")
    # People who label shapes with a class put the transcription, if any, in the description.
    text = shape.get("description") if shape["label"] == _CLASS_NAME else shape["label"]
    ignore = any_flag(shape, "difficult") or any_flag(shape.get("flags") or {}, "ignore")
    return make_word(outline, text, ignore=ignore)
