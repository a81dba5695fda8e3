"""Load a dataset in any format."""

import gc
import logging
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.geometry.boxes import whole_image
from textdet2.io.formats.benchmarks import SPLITS, Split, find_split, recognize_layout
from textdet2.io.formats.crops import is_crop
from textdet2.io.formats.label_files import LabelFile, open_files
from textdet2.io.formats.locate import ImageFinder
from textdet2.io.formats.packed import PackedPages
from textdet2.io.formats.parsing import Log
from textdet2.io.formats.registry import PARSERS, detect_format, several_sets
from textdet2.io.images import image_size

logger = logging.getLogger(__name__)


@dataclass
class Labels:
    """A dataset's labels.

    Attributes:
        pages: one for each image.
        path: the file, folder or archive that they came from.
        format: a key of `PARSERS`.
        exif: coordinates follow the images' EXIF orientation.
        images: the folder of the images, if it is known.
    """

    pages: list[Page]
    path: Path
    format: str
    exif: bool = True
    images: Path | None = None

    @property
    def crops(self) -> bool:
        """Whether each image is one cropped word."""
        return bool(self.pages) and all(map(is_crop, self.pages))

    def attach_images(self, log: Log | None = None) -> list[Page]:
        """Give pages their image's path and size, and return those that have an image.

        Benchmarks often lack a few images, so a strict log only warns of those.
        """
        log = log or Log()
        finder = ImageFinder(self.path, self.images)
        found, missing = [], []
        for page in self.pages:
            if page.error is None:
                path = finder.find(page.image)
                if path is None:
                    missing.append(page)
                else:
                    page.image = path
                    found.append(
                        log.parse(log.origin(page), page, partial(_measure, exif=self.exif))
                    )
        _report_missing(self.path, missing, log, any_found=bool(found))
        return [page for page in found if page is not None]


class PackedLabels:
    """Labels too many to hold as objects. A page gets its image's path and size on access."""

    def __init__(self, labels: Labels, pages: PackedPages) -> None:
        finder, self.exif = ImageFinder(labels.path, labels.images), labels.exif
        # A search by name holds every image's path, so one missing image must not start it.
        paths_hold = any(finder.at_path(pages.image(i)) for i in range(len(pages)))
        self._find = finder.at_path if paths_hold else finder.find
        is_found = np.array([bool(self._find(pages.image(i))) for i in range(len(pages))], bool)
        self.pages, missing = (pages.take(np.flatnonzero(mask)) for mask in (is_found, ~is_found))
        _report_missing(labels.path, missing, Log(), any_found=bool(self.pages))

    def page(self, index: int) -> Page:
        page = self.pages[index]
        page.image = self._find(page.image) or page.image
        return _measure(page, self.exif)


def _measure(page: Page, exif: bool) -> Page:
    if page.width is None or page.height is None:
        page.width, page.height = image_size(page.image, exif, page.page)
    for word in page.words:
        if not len(word.polygon):
            word.polygon = whole_image(page.width, page.height)
    return page


def _report_missing(path: Path, missing: Sequence[Page], log: Log, any_found: bool) -> None:
    names = ", ".join(page.image for page in missing[:4]) + ", ..." * (len(missing) > 4)
    if missing and not any_found:
        log.fault(path, f"found none of its images ({names}); name their folder")
    elif missing and log.strict:
        logger.warning("%s: left out %d labels with no image: %s", path, len(missing), names)
    else:
        for page in missing:
            log.fault(log.origin(page), f"the image {page.image} was not found")


def parse_labels(
    path: str | Path,
    format: str | None = None,
    images: str | Path | None = None,
    log: Log | None = None,
    exif: bool = True,
    results: bool = False,
) -> Labels:
    """Read labels without touching their images.

    Args:
        path: a file, folder or zip archive, or a benchmark split such as "totaltext_test".
        format: a key of `PARSERS`. By default the content tells.
        images: the images' folder, if it is not near the labels.
        log: where faults go. By default the first one raises `InputError`.
        exif: False for labels that ignore EXIF orientation. Total-Text and TD500 are known to.
        results: they are a model's output, so a fraction that ends an ICDAR line is a score.
    """
    labels, pages = _parse(path, format, images, log or Log(), exif, results)
    with _collector_paused():
        return replace(labels, pages=list(pages))


def open_labels(
    path: str | Path, format: str | None = None, images: str | Path | None = None, exif: bool = True
) -> Labels | PackedLabels:
    """As `parse_labels`, except that a format as large as SynthText's stays packed."""
    labels, pages = _parse(path, format, images, Log(), exif, results=False)
    if isinstance(pages, PackedPages):
        return PackedLabels(labels, pages)
    return replace(labels, pages=list(pages))


def _parse(
    path: str | Path,
    format: str | None,
    images: str | Path | None,
    log: Log,
    exif: bool,
    results: bool,
) -> tuple[Labels, Sequence[Page]]:
    """The labels without their pages, and the pages as their format holds them."""
    if format is not None and format not in PARSERS:
        raise InputError(f"unknown label format {format!r}; choose from {', '.join(PARSERS)}")
    known = (
        find_split(path)
        if isinstance(path, str) and path in SPLITS
        else recognize_layout(Path(path))
    )
    path = known.labels if known else Path(path)
    format = format or (known.format if known else None)
    with open_files(path) as files, _collector_paused():
        format, chosen = _select(path, files, format)
        format = "icdar-results" if results and format == "icdar" else format
        pages = PARSERS[format].read(chosen, log)
    folder = None if images is None else Path(images)
    if known:
        pages, folder, exif = (
            _share(known, pages),
            folder or known.images,
            exif and known.benchmark.exif,
        )
    return Labels([], path, format, exif and PARSERS[format].exif, folder), pages


def _share(split: Split, pages: Sequence[Page]) -> Sequence[Page]:
    if isinstance(pages, PackedPages):
        return pages.take(split.select(len(pages), pages.image))
    return [pages[i] for i in split.select(len(pages), lambda i: pages[i].image)]


def read_labels(
    path: str | Path, format: str | None = None, images: str | Path | None = None
) -> list[Page]:
    """Read labels as `parse_labels` does, with each image's path and size filled in."""
    return parse_labels(path, format, images).attach_images()


@contextmanager
def _collector_paused() -> Generator[None]:
    """Parsing makes millions of objects and no cycles, so searching them for any is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _select(
    path: Path, files: Sequence[LabelFile], format: str | None
) -> tuple[str, Sequence[LabelFile]]:
    """The format, and the files that hold it."""
    groups: dict[str, list[LabelFile]] = {}
    for file in files:
        groups.setdefault(file.suffix, []).append(file)
    if format is not None:
        for suffix in PARSERS[format].suffixes:
            if suffix in groups:
                return format, groups[suffix]
        if len(groups) > 1:
            raise InputError(f"{path}: holds no {' or '.join(PARSERS[format].suffixes)} files")
        return format, files
    sets = [(name, group) for group in groups.values() if (name := detect_format(group))]
    # A lone line of text beside other labels is a note, not a set of one word crop.
    sets = [(name, group) for name, group in sets if name != "crop-folder" or len(group) > 1]
    if not sets:
        raise InputError(
            f"{path}: empty, or not labels in a known format. Name the format to see where "
            f"reading fails: {', '.join(PARSERS)}"
        )
    if len(sets) > 1:
        raise several_sets([group[0] for _, group in sets])
    return sets[0]
