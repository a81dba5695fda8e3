"""Check and summarise a dataset before training on it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from textdet2.data.annotations import MIN_AREA, repair_words
from textdet2.document import Page
from textdet2.geometry.polygons import to_shapes
from textdet2.io.formats import Labels, Log, parse_labels
from textdet2.io.images import image_size

_PERCENTILES = {"min": 0, "5%": 5, "median": 50, "95%": 95, "max": 100}
_PAGES_AT_ONCE = 1000


@dataclass
class Survey:
    """What a dataset holds.

    Attributes:
        labels: everything that could be parsed.
        usable: the pages whose image was found.
        heights: of the words that are not don't-care, in pixels.
        errors: malformed labels and missing images, each with its file and line.
        warnings: outlines that training repairs or leaves out, likewise.
    """

    labels: Labels
    usable: list[Page]
    heights: list[float]
    errors: list[str]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        pages = self.labels.pages
        words = [word for page in pages for word in page.words if not word.ignore]
        texts = [word.text for word in words if word.text]
        return {
            "format": self.labels.format,
            "crops": self.labels.crops,
            "images": len(pages),
            "images_found": len(self.usable),
            "images_without_words": sum(all(w.ignore for w in page.words) for page in pages),
            "words": len(words),
            "transcribed": len(texts),
            "dont_care": sum(len(page.words) for page in pages) - len(words),
            "text_height": _spread(self.heights),
            "text_length": _spread(list(map(len, texts))),
            "characters": dict(sorted(Counter("".join(texts)).items())),
            "errors": self.errors,
            "warnings": self.warnings,
        }


def survey(
    path: str | Path, format: str | None = None, images: str | Path | None = None, exif: bool = True
) -> Survey:
    """Read labels as `parse_labels` does, but go on past faults and list them all."""
    log = Log(strict=False)
    labels = parse_labels(path, format, images, log, exif)
    sized = {page for page in labels.pages if page.width and page.height}
    usable = labels.attach_images(log)
    seen: set[tuple[str, int | None]] = set()
    for page in usable:
        if page in sized:
            log.parse(log.origin(page), page, lambda page: _check_size(page, labels.exif))
        if (page.image, page.page) in seen:
            log.fault(log.origin(page), f"the image {page.image} is labelled twice")
        seen.add((page.image, page.page))

    result = Survey(labels, usable, [], log.faults, [])
    for start in range(0, len(labels.pages), _PAGES_AT_ONCE):
        _survey_outlines(labels.pages[start : start + _PAGES_AT_ONCE], log, result)
    return result


def _check_size(page: Page, exif: bool) -> None:
    width, height = image_size(page.image, exif, page.page)
    if (width, height) != (page.width, page.height):
        turned = (height, width) == (page.width, page.height)
        raise ValueError(
            f"labelled as {page.width}x{page.height}, but {page.image} is {width}x{height}"
            + "; the labels may ignore its EXIF rotation" * turned
        )


def _survey_outlines(pages: list[Page], log: Log, result: Survey) -> None:
    found = [(page, word) for page in pages for word in page.words if len(word.polygon)]
    shapes = to_shapes([word.polygon for _, word in found])
    area, perimeter = shapely.area(shapes), shapely.length(shapes)
    # The short side of the rectangle with this area and perimeter: right for curved words too.
    heights = (perimeter - np.sqrt(np.maximum(perimeter**2 - 16 * area, 0))) / 4
    counted = np.array([not word.ignore for _, word in found], bool)
    result.heights += heights[counted & (area > 0)].tolist()

    sizes = [(page.height or 1 << 30, page.width or 1 << 30) for page, _ in found]
    for i in _suspects(shapes, [len(word.polygon) for _, word in found], sizes):
        page, word = found[i]
        faults: Counter[str] = Counter()
        repair_words([word], sizes[i], faults)
        result.warnings += [f"{log.origin(page, word)}: {fault}" for fault in +faults]


def _suspects(shapes: np.ndarray, vertices: list[int], sizes: list[tuple[int, int]]) -> np.ndarray:
    """The few shapes worth a closer look: small, not wholly inside, or mended by `to_shapes`."""
    bounds = shapely.bounds(shapes)
    inside = (bounds[:, :2] >= 0) & (bounds[:, 2:] <= np.reshape(sizes, (-1, 2))[:, ::-1])
    mended = shapely.get_num_coordinates(shapes) - 1 != vertices
    return np.flatnonzero((shapely.area(shapes) < MIN_AREA) | ~inside.all(axis=1) | mended)


def _spread(values: list[float] | list[int]) -> dict[str, float]:
    if not values:
        return {}
    found = np.percentile(values, list(_PERCENTILES.values())).round(1).tolist()
    return dict(zip(_PERCENTILES, found, strict=True))
