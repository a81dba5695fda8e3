"""The one image loader, for training, the command line and `Reader`."""

import io
import os
import re
import struct
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from textdet2.errors import InputError
from textdet2.io.pixels import array_to_rgb, pil_to_rgb

ImageSource = str | os.PathLike[str] | bytes | Image.Image | np.ndarray

MAX_PIXELS = 175_000_000  # just under the size at which Pillow itself refuses a file
IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif", ".bmp", ".gif"}
    | {".jp2", ".pbm", ".pgm", ".pnm", ".ppm"}
)
# Pillow knows more formats, but some of those run other programs, as EPS runs Ghostscript.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "PPM", "JPEG2000", "AVIF", "ICO", "TGA")
_DECODER_ERRORS = (OSError, SyntaxError, ValueError, EOFError, TypeError, struct.error)

# Pillow warns from half its limit upwards; `MAX_PIXELS` is the limit that counts here.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def load_image(source: ImageSource, exif: bool = True, page: int | None = None) -> np.ndarray:
    """An image as (H, W, 3) uint8 RGB.

    Args:
        source: a path, the bytes of an image file, a Pillow image, or an array.
        exif: turn the image as its EXIF orientation says, which is what viewers do.
        page: the page of a multi-page TIFF, from 1.
    """
    if isinstance(source, np.ndarray):
        _check_size(source.shape[:2])
        return array_to_rgb(source)
    with _open(source, page) as image:
        if exif and _orientation(image) != 1:
            return pil_to_rgb(ImageOps.exif_transpose(image))
        return pil_to_rgb(image)


def image_size(source: ImageSource, exif: bool = True, page: int | None = None) -> tuple[int, int]:
    """The width and height that `load_image` would give, from the file's header."""
    with _open(source, page) as image:
        # Pillow turns a TIFF by itself, and already reports the turned size.
        is_turned = exif and image.format != "TIFF" and _orientation(image) in (5, 6, 7, 8)
        return (image.height, image.width) if is_turned else image.size


def count_pages(source: ImageSource) -> int:
    """The pages of a TIFF file. Any other image, even an animation, is one page."""
    if isinstance(source, np.ndarray | Image.Image):
        return 1
    with _open(source) as image:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def find_images(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The paths, with each folder replaced by the images below it: 2.jpg comes before 10.jpg."""
    found: list[Path] = []
    for path in map(Path, paths):
        found += sorted(_images_below(path), key=natural_key) if path.is_dir() else [path]
    return found


def natural_key(path: str | Path) -> list[str | int]:
    """Sorts names by the value of the numbers in them."""
    parts = re.split(r"([0-9]+)", str(path))
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


def _images_below(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in IMAGE_SUFFIXES)


@contextmanager
def _open(source: ImageSource, page: int | None = None) -> Iterator[Image.Image]:
    """Opens an image without decoding it. Any failure inside the block names the file."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "image"
    try:
        if isinstance(source, Image.Image):
            _check_size(source.size)
            yield source
            return
        if not isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
            raise InputError(
                f"expected a path, bytes, PIL image or array, not {type(source).__name__}"
            )
        file = source if isinstance(source, str | os.PathLike) else io.BytesIO(source)
        with Image.open(file, formats=_available_formats()) as image:
            if page is not None:
                image.seek(page - 1)
            _check_size(image.size)
            yield image
    except UnidentifiedImageError:
        raise InputError(f"{name}: empty, damaged, or not an image in a known format") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name}: larger than the limit of {MAX_PIXELS:,} pixels") from None
    except _DECODER_ERRORS as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None


def _available_formats() -> list[str]:
    Image.init()
    return [name for name in _FORMATS if name in Image.OPEN]


def _orientation(image: Image.Image) -> int:
    return image.getexif().get(ExifTags.Base.Orientation, 1)


def _check_size(size: tuple[int, ...]) -> None:
    if np.prod(size, dtype=np.int64) > MAX_PIXELS:
        raise InputError(f"larger than the limit of {MAX_PIXELS:,} pixels")
