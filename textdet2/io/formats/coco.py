"""COCO JSON, with the transcription fields in common use, and AdelaiDet's variant of it."""

import json
import logging
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any

import numpy as np
import shapely

from textdet2.document import Page, Word
from textdet2.geometry.polygons import to_shapes
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import (
    Log,
    any_flag,
    box_coordinates,
    dump_json,
    make_page,
    make_polygon,
    make_word,
    turned_box,
)

_TEXT_FIELDS = ("text", "transcription", "utf8_string")
_TEXT_CATEGORY = re.compile(r"text(?!ile|ure)|\bword", re.IGNORECASE)
_DONT_CARE_CATEGORY = re.compile(r"ignore|illegible|do.?n.?t.?care|###", re.IGNORECASE)
_ADELAIDET_UNKNOWN, _ADELAIDET_PADDING = 95, 96  # below these: printable ASCII, from the space up
_T = np.linspace(0, 1, 7)[:, None]
_CUBIC_BEZIER = np.array([1, 3, 3, 1]) * _T ** np.arange(4) * (1 - _T) ** np.arange(3, -1, -1)

logger = logging.getLogger(__name__)


def read(file: LabelFile, log: Log) -> list[Page]:
    data = file.json()
    if isinstance(data, list):
        raise ValueError("a bare list of COCO results names no images; add the `images` list")
    return parse_tables(file, data["images"], _about_text(file, data), log)


def _about_text(file: LabelFile, data: dict[str, Any]) -> list[Any]:
    """The annotations, with "" in place of other objects, so that the rest keep their numbers.

    A category is text if its name says so or any of its annotations is transcribed. If that holds
    for none, all are: a dataset of number plates may call its one category "plate".
    """
    annotations = data["annotations"]
    names = {row["id"]: str(row.get("name")) for row in data.get("categories") or ()}
    kinds = [a.get("category_id") if isinstance(a, dict) else None for a in annotations]
    used = names.keys() & kinds
    ignored = {kind for kind in used if _DONT_CARE_CATEGORY.search(names[kind])}
    text = {kind for kind in used - ignored if _TEXT_CATEGORY.search(names[kind])}
    text |= {k for k, a in zip(kinds, annotations, strict=True) if k in used and _is_transcribed(a)}
    others = used - text - ignored if text else set()
    if others:
        listed = ", ".join(sorted(names[kind] for kind in others))
        logger.warning("%s: left out the categories that are not text: %s", file, listed)
    return [
        "" if kind in others else {**annotation, "ignore": True} if kind in ignored else annotation
        for kind, annotation in zip(kinds, annotations, strict=True)
    ]


def _is_transcribed(annotation: dict[str, Any]) -> bool:
    return "rec" in annotation or bool(_transcription(annotation))


def parse_tables(
    file: LabelFile, images: Iterable[Any], annotations: Iterable[Any], log: Log
) -> list[Page]:
    """Join a table of annotations to a table of images."""
    pages: dict[Any, Page] = {}

    def add_image(image: dict[str, Any]) -> Page:
        if image["id"] in pages:
            raise ValueError(f"the id {image['id']!r} is used twice")
        size = image.get("width"), image.get("height")
        pages[image["id"]] = make_page(image["file_name"], [], *size, image.get("page"))
        return pages[image["id"]]

    def add_annotation(annotation: dict[str, Any]) -> Word:
        if annotation["image_id"] not in pages:
            raise ValueError(f"no image has the id {annotation['image_id']!r}")
        word = _parse_word(annotation)
        pages[annotation["image_id"]].words.append(word)
        return word

    log.parse_each(file, images, add_image, "image")
    log.parse_each(file, annotations, add_annotation, "annotation")
    return list(pages.values())


def _parse_word(annotation: dict[str, Any]) -> Word:
    ignore = any_flag(annotation, "ignore", "iscrowd")
    return make_word(
        _outline(annotation, ignore),
        _transcription(annotation),
        ignore=ignore,
        score=annotation.get("score"),
        text_score=annotation.get("text_score"),
        line=annotation.get("line"),
        block=annotation.get("block"),
        track=annotation.get("track"),
    )


def _outline(annotation: dict[str, Any], ignore: bool) -> list[Any]:
    if "bezier_pts" in annotation:
        sides = make_polygon(annotation["bezier_pts"]).reshape(2, 4, 2)
        return (_CUBIC_BEZIER @ sides).ravel().tolist()
    parts = annotation.get("segmentation") or annotation.get("polys")
    is_mask = isinstance(parts, dict)
    if is_mask and not ignore:  # COCO stores every crowd as a mask, and its box serves as well.
        raise ValueError("the segmentation is a run-length mask; export polygons")
    if is_mask or not parts:
        x, y, width, height = map(float, annotation["bbox"])
        if degrees := float((annotation.get("attributes") or {}).get("rotation") or 0):  # CVAT
            return turned_box(x, y, width, height, math.radians(degrees))
        return box_coordinates(x, y, x + width, y + height)
    if not isinstance(parts[0], list) or len(parts[0]) == 2:
        return parts
    if len(parts) == 1:
        return parts[0]
    hull = shapely.multipoints(np.concatenate([make_polygon(part) for part in parts])).convex_hull
    return shapely.get_coordinates(hull)[:-1].tolist()


def _transcription(annotation: dict[str, Any]) -> object:
    for fields in (annotation, annotation.get("attributes") or {}):  # CVAT nests its fields.
        for name in _TEXT_FIELDS:
            if name in fields:
                return fields[name]
    codes = annotation.get("rec")
    if not isinstance(codes, list):
        return codes
    if any(code > _ADELAIDET_PADDING for code in codes):
        raise ValueError("`rec` uses an alphabet other than AdelaiDet's ASCII; add a `text` field")
    if _ADELAIDET_UNKNOWN in codes:
        return None
    return "".join(chr(code + 32) for code in codes if code != _ADELAIDET_PADDING)


def write(pages: Iterable[Page], old: str | None = None) -> Iterator[str]:
    """Annotations go out as they come; the short table of images follows them."""
    data = json.loads(old) if old else {"info": {}, "images": [], "annotations": []}
    images, annotations = data.pop("images"), data.pop("annotations")
    data["categories"] = data.get("categories") or [{"id": 1, "name": "text"}]
    category = _text_category(data["categories"])
    image_ids, annotation_ids = _new_ids(images), _new_ids(annotations)

    def added() -> Iterator[dict[str, Any]]:
        for page, image_id in zip(pages, image_ids, strict=False):
            fields = {"width": page.width, "height": page.height, "page": page.page}
            known = {name: value for name, value in fields.items() if value is not None}
            images.append({"id": image_id, "file_name": page.image, **known})
            areas = shapely.area(to_shapes([word.polygon for word in page.words]))
            for word, area in zip(page.words, areas.round(2).tolist(), strict=True):
                ids = {"id": next(annotation_ids), "image_id": image_id, "category_id": category}
                yield {**ids, "area": area, **_format_word(word)}

    yield dump_json(data).removesuffix("}") + ',\n"annotations": ['
    for index, annotation in enumerate(chain(annotations, added())):
        yield "," * (index > 0) + "\n" + dump_json(annotation)
    yield f'],\n"images": {dump_json(images)}}}\n'


def _new_ids(table: list[dict[str, Any]]) -> Iterator[int]:
    ids = (row["id"] for row in table if isinstance(row.get("id"), int))
    return count(max(ids, default=0) + 1)


def _text_category(categories: list[dict[str, Any]]) -> Any:
    """The id of the category "text", or of the first if the user has renamed it."""
    return next((row for row in categories if row.get("name") == "text"), categories[0])["id"]


def _format_word(word: Word) -> dict[str, Any]:
    fields = word.to_dict()
    polygon = np.array(fields.pop("polygon"))
    corner = polygon.min(axis=0)
    return {
        "iscrowd": int(fields.pop("ignore", False)),
        "bbox": np.append(corner, polygon.max(axis=0) - corner).round(2).tolist(),
        "segmentation": [polygon.ravel().tolist()],
        **fields,
    }
