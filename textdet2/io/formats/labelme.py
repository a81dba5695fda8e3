"""LabelMe: a JSON file an image. A shape's label is its transcription."""

from collections.abc import Sequence
from typing import Any

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.names import image_name
from textdet2.io.formats.parsing import Log, box_coordinates, make_page, make_polygon, make_word

_CLASS_NAME = "text"


def read(files: Sequence[LabelFile], log: Log) -> list[Page]:
    def read_page(file: LabelFile) -> Page:
        data = file.json()
        words = log.parse_each(file, data["shapes"], _parse_shape, "shape")
        image = data.get("imagePath") or image_name(file.location)
        return make_page(image, words, data.get("imageWidth"), data.get("imageHeight"))

    return [page for file in files if (page := log.parse(file, file, read_page)) is not None]


def _parse_shape(shape: dict[str, Any]) -> Word:
    kind, outline = shape.get("shape_type") or "polygon", shape["points"] or []
    if kind == "rectangle":
        corners = make_polygon(outline)
        outline = box_coordinates(*corners.min(axis=0), *corners.max(axis=0))
    elif kind not in ("polygon", "rotation", "quadrilateral", "oriented_rectangle"):
        raise ValueError(f"a {kind} does not outline text; draw a polygon or a rectangle")
    # People who label shapes with a class put the transcription, if any, in the description.
    text = shape.get("description") if shape["label"] == _CLASS_NAME else shape["label"]
    ignore = shape.get("difficult") or (shape.get("flags") or {}).get("ignore", False)
    return make_word(outline, text, ignore=ignore)
