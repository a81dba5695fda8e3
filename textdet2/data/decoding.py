"""Training images, decoded no more finely than they are needed."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import cv2
import numpy as np
from PIL import Image

from textdet2.errors import InputError
from textdet2.io.images import load_image

_MAX_FAILURES = 100

logger = logging.getLogger(__name__)


class UnusableImageError(InputError):
    """An image is damaged, or is not the one that its labels describe."""


def skipping_unusable[T](draw: Callable[[], T]) -> T:
    """Draw again after an unusable image, so that one bad file does not end a long run."""
    for _ in range(_MAX_FAILURES):
        try:
            return draw()
        except UnusableImageError as error:
            _warn_once(str(error))
    return draw()


@cache
def _warn_once(message: str) -> None:
    logger.warning("skipped %s", message)


def decode(record: dict[str, Any], reduction: int) -> np.ndarray:
    """A record's image, shrunk by `reduction`. The JPEG decoder does that while skipping work."""
    path, exif = record["file_name"], record.get("exif", True)
    image, done = _draft(path, reduction, exif) if reduction > 1 else (None, 1)
    if image is None:
        try:
            image = load_image(path, exif, record.get("page"))
        except InputError as error:
            raise UnusableImageError(str(error)) from None
    expected = record["height"], record["width"]
    if image.shape[:2] != tuple(-(-side // done) for side in expected):
        raise UnusableImageError(
            f"{path}: its labels are for an image of another size, {expected[1]}x{expected[0]}"
        )
    return shrink(image, max(1, reduction // done))


def _draft(path: str, reduction: int, exif: bool) -> tuple[np.ndarray | None, int]:
    """A JPEG file shrunk by up to `reduction`, and by how much. None for any other file."""
    with suppress(OSError, InputError), Image.open(path, formats=["JPEG"]) as file:
        width = file.width
        if draft := file.draft(
            "RGB", (max(1, width // reduction), max(1, file.height // reduction))
        ):
            return load_image(file, exif), round(width / draft[1][2])
    return None, 1


def shrink(image: np.ndarray, reduction: int) -> np.ndarray:
    """Average blocks of pixels, so that coordinates divide by exactly `reduction`."""
    if reduction == 1:
        return image
    below, right = (-side % reduction for side in image.shape[:2])
    image = cv2.copyMakeBorder(image, 0, below, 0, right, cv2.BORDER_REPLICATE)
    factor = 1 / reduction
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
