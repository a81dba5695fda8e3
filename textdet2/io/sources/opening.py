"""Tells by its content what kind of source an input is, and opens it."""

import base64
import io
import json
import os
from collections.abc import Generator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np
from PIL import Image, UnidentifiedImageError

from textdet2.errors import InputError
from textdet2.io.sources.base import Source, blaming
from textdet2.io.sources.pdf import PdfSource, is_pdf
from textdet2.io.sources.raster import ArraySource, ImageFileSource, PillowSource
from textdet2.io.sources.tiff import TiffSource, is_tiff
from textdet2.io.sources.video import VideoSource, video_container

ImageLike = str | os.PathLike[str] | bytes | BinaryIO | Image.Image | np.ndarray

# By these, files are picked from a folder.
IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif", ".bmp", ".gif"}
    | {".jp2", ".pbm", ".pgm", ".pnm", ".ppm", ".heic", ".heif", ".hif"}
)
SUFFIXES = IMAGE_SUFFIXES | {".pdf"}
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts", ".m2ts"}
    | {".flv", ".wmv", ".ogv"}
)

_HEADER_BYTES = 1024


@contextmanager
def open_source(image: ImageLike, name: str | None = None) -> Generator[Source]:
    """Opens an input. Any failure to decode it within the block is an `InputError` naming it."""
    with blaming(name or name_of(image)), ExitStack() as stack:
        yield enter_source(repeatable(image), stack)


def is_video(file: BinaryIO) -> bool:
    file.seek(0)
    return video_container(file.read(_HEADER_BYTES)) is not None


def name_of(image: ImageLike) -> str:
    """The path of an input, or "" if it has none."""
    if isinstance(image, str | os.PathLike):
        return os.fspath(image)
    name = getattr(image, "name", None)
    return name if isinstance(name, str) else ""


def repeatable(image: ImageLike) -> ImageLike:
    """The input in a form that can be opened again: a file object becomes its whole content."""
    if isinstance(image, io.TextIOBase):
        raise InputError('the file is open as text; open it with "rb"')
    if not hasattr(image, "read"):
        return image
    file = cast(BinaryIO, image)
    with suppress(AttributeError, OSError):  # A stream is read from where it stands.
        file.seek(0)
    return file.read()


def enter_source(image: ImageLike, stack: ExitStack) -> Source:
    """Opens a `repeatable` input, and leaves the closing of its file to `stack`."""
    if isinstance(image, np.ndarray):
        return ArraySource(image)
    if isinstance(image, Image.Image):
        return PillowSource(image)
    if isinstance(image, bytes | bytearray | memoryview):
        return _decoder(bytes(image), io.BytesIO(image))
    if not isinstance(image, str | os.PathLike):
        raise InputError(
            f"expected a path, bytes, binary file, PIL image or array, not {type(image).__name__}"
        )
    path = Path(image)
    if path.is_fifo():
        raise InputError("a pipe cannot be read as an image; save it to a file")
    if path.suffix.lower() == ".json":
        return enter_source(_embedded_image(path), stack)
    return _decoder(path, stack.enter_context(path.open("rb")))


def _decoder(origin: Path | bytes, file: BinaryIO) -> Source:
    header = file.read(_HEADER_BYTES)
    if container := video_container(header):
        return VideoSource(file, container)
    if is_pdf(header):
        return PdfSource(origin)
    return TiffSource(file) if is_tiff(header) else ImageFileSource(file)


def _embedded_image(path: Path) -> bytes:
    """The copy of its image that a LabelMe file holds."""
    try:
        return base64.b64decode(json.loads(path.read_bytes())["imageData"])
    except (ValueError, TypeError, KeyError):
        raise UnidentifiedImageError from None
