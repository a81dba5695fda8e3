"""Find the image file that a label names."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from textdet2.errors import InputError
from textdet2.io.folders import list_files
from textdet2.io.formats.names import closest_paths, image_key
from textdet2.io.sources import SUFFIXES

_IMAGE_FOLDERS = ("images", "image", "imgs", "img", "jpegimages")


class ImageFinder:
    """Looks for an image at the path that its label gives, and failing that by its name.

    Args:
        labels: the label file, folder or archive.
        images: the folder to search. Without it, paths count from the labels' folder, the current
            one or the labels' parent. Names are sought beside the labels, then in an `images`
            folder within or beside theirs, then in the parent.
    """

    def __init__(self, labels: Path, images: Path | None = None) -> None:
        if images is not None and not images.is_dir():
            raise InputError(f"{images}: no such folder of images")
        self._images = images
        self._home = (labels if labels.is_dir() else labels.parent).absolute()
        self._roots = [images.absolute()] if images else [self._home, Path.cwd(), self._home.parent]

    def at_path(self, name: str) -> str | None:
        """The image, if it is where its label says."""
        for root in self._roots:
            path = root / name.replace("\\", "/")
            if path.suffix and os.path.isfile(path):  # noqa: PTH113 (Path raises on long names)
                return str(path)
        return None

    def find(self, name: str) -> str | None:
        """The image's path, or None if there is no such image."""
        if path := self.at_path(name):
            return path
        for index in self._indices:
            if found := closest_paths(name, index.get(image_key(name), [])):
                if len(found) > 1:
                    raise InputError(f"the label of {name} fits both {found[0]} and {found[1]}")
                return found[0]
        return None

    @cached_property
    def _indices(self) -> list[dict[str, list[str]]]:
        indices: list[dict[str, list[str]]] = []
        for paths in self._candidates():
            indices.append({})
            for path in map(str, paths):
                indices[-1].setdefault(image_key(path), []).append(path)
        return indices

    def _candidates(self) -> Iterator[Sequence[Path]]:
        if self._images:
            yield list_files(self._roots, SUFFIXES).files
            return
        for folder in (self._home, self._home.parent):
            entries = sorted(folder.iterdir()) if os.access(folder, os.R_OK) else []
            yield [entry for entry in entries if entry.suffix.lower() in SUFFIXES]
            for entry in entries:
                if entry.name.lower() in _IMAGE_FOLDERS and entry.is_dir():
                    twin = entry / self._home.name  # labels/train goes with images/train
                    yield list_files([twin if twin.is_dir() else entry], SUFFIXES).files
        for name in _IMAGE_FOLDERS:
            if (twin := self._home.parent.parent / name / self._home.name).is_dir():
                yield list_files([twin], SUFFIXES).files
