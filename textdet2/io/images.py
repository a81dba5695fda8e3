"""The one image loader, for training, the command line and `Reader`."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from textdet2.errors import InputError
from textdet2.io.folders import list_files
from textdet2.io.sources import IMAGE_SUFFIXES, ImageLike, Source, open_source


def load_image(image: ImageLike, exif: bool = True, page: int | None = None) -> np.ndarray:
    """An image as (H, W, 3) uint8 RGB.

    Args:
        image: a path, the bytes of a file, a binary file, a Pillow image, or an array.
        exif: turn the image as its EXIF orientation says, as viewers do. A TIFF, a HEIC photo and
            a PDF's page are always turned.
        page: the page of a TIFF or PDF, from 1.
    """
    with open_source(image) as source:
        return source.load(_index(source, page), exif)


def image_size(image: ImageLike, exif: bool = True, page: int | None = None) -> tuple[int, int]:
    """The width and height that `load_image` would give, from the file's header."""
    with open_source(image) as source:
        size = source.size(_index(source, page))
        return source.turn().size(size) if exif else size


def find_images(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The paths, with each folder replaced by the images below it."""
    return [*list_files(paths, IMAGE_SUFFIXES).files]


def _index(source: Source, page: int | None) -> int:
    if not 1 <= (page or 1) <= len(source):
        raise InputError(f"there is no page {page}")
    return (page or 1) - 1
