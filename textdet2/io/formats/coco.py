"""COCO JSON, with the transcription fields in common use, and AdelaiDet's variant of it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import shapely

from textdet2.document import Page, Word
from textdet2.geometry.polygons import to_shapes
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import Log, box_coordinates, make_page, make_polygon, make_word

_TEXT_FIELDS = ("text", "transcription", "utf8_string")
_ADELAIDET_UNKNOWN, _ADELAIDET_PADDING = 95, 96  # below these: printable ASCII, from the space up
_T = np.linspace(0, 1, 7)[:, None]
_CUBIC_BEZIER = np.array([1, 3, 3, 1]) * _T ** np.arange(4) * (1 - _T) ** np.arange(3, -1, -1)


def read(file: LabelFile, log: Log) -> list[Page]:
    data = file.json()
    if isinstance(data, list):
        raise ValueError("a bare list of COCO results names no images; add the `images` list")
    return parse_tables(file, data["images"], data["annotations"], log)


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
    return make_word(
        _outline(annotation),
        _transcription(annotation),
        ignore=annotation.get("ignore") or annotation.get("iscrowd"),
        score=annotation.get("score"),
        text_score=annotation.get("text_score"),
        line=annotation.get("line"),
    )


def _outline(annotation: dict[str, Any]) -> list[Any]:
    if "bezier_pts" in annotation:
        sides = make_polygon(annotation["bezier_pts"]).reshape(2, 4, 2)
        return (_CUBIC_BEZIER @ sides).ravel().tolist()
    parts = annotation.get("segmentation") or annotation.get("polys")
    if isinstance(parts, dict):
        raise ValueError("the segmentation is a run-length mask; export polygons")
    if not parts:
        x, y, width, height = map(float, annotation["bbox"])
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


def write(pages: Iterable[Page]) -> Iterator[str]:
    """Annotations go out as they come; the short table of images follows them."""
    images: list[dict[str, Any]] = []
    count = 0
    yield '{"info": {}, "categories": [{"id": 1, "name": "text"}],\n"annotations": ['
    for image_id, page in enumerate(pages, 1):
        fields = {"width": page.width, "height": page.height, "page": page.page}
        known = {name: value for name, value in fields.items() if value is not None}
        images.append({"id": image_id, "file_name": page.image, **known})
        areas = shapely.area(to_shapes([word.polygon for word in page.words]))
        for word, area in zip(page.words, areas.round(2).tolist(), strict=True):
            count += 1
            annotation = {"id": count, "image_id": image_id, "area": area, **_format_word(word)}
            yield "," * (count > 1) + "\n" + json.dumps(annotation, ensure_ascii=False)
    yield f'],\n"images": {json.dumps(images, ensure_ascii=False)}}}\n'


def _format_word(word: Word) -> dict[str, Any]:
    fields = word.to_dict()
    polygon = np.array(fields.pop("polygon"))
    corner = polygon.min(axis=0)
    return {
        "category_id": 1,
        "iscrowd": int(fields.pop("ignore", False)),
        "bbox": np.append(corner, polygon.max(axis=0) - corner).round(2).tolist(),
        "segmentation": [polygon.ravel().tolist()],
        **fields,
    }
