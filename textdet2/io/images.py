"""The one image loader, for training, the command line and `Reader`."""

import io
import os
import re
import struct
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from textdet2.errors import InputError
from textdet2.io.pixels import array_to_rgb, pil_to_rgb
from textdet2.io.tiff import TiffPage, list_pages

EncodedImage = str | os.PathLike[str] | bytes
ImageSource = EncodedImage | Image.Image | np.ndarray

MAX_PIXELS = 175_000_000  # just under the size at which Pillow itself refuses a file
IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif", ".bmp", ".gif"}
    | {".jp2", ".pbm", ".pgm", ".pnm", ".ppm"}
)
# Pillow knows more formats, but some of those run other programs, as EPS runs Ghostscript.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "PPM", "JPEG2000", "AVIF", "ICO", "TGA")
_DECODER_ERRORS = (OSError, SyntaxError, ValueError, EOFError, TypeError, struct.error, cv2.error)
# What each EXIF orientation asks for: whether to swap the axes, and then `cv2.flip`'s code.
_TURNS = {
    2: (False, 1),
    3: (False, -1),
    4: (False, 0),
    5: (True, None),
    6: (True, 1),
    7: (True, -1),
    8: (True, 0),
}
_UPRIGHT = (False, None)

# Pillow warns from half its limit upwards; `MAX_PIXELS` is the limit that counts here.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def load_image(source: ImageSource, exif: bool = True, page: int | None = None) -> np.ndarray:
    """An image as (H, W, 3) uint8 RGB.

    Args:
        source: a path, the bytes of an image file, a Pillow image, or an array.
        exif: turn the image as its EXIF orientation says, as viewers do. A TIFF is always turned.
        page: the page of a multi-page TIFF, from 1.
    """
    with _blaming(source):
        if isinstance(source, np.ndarray):
            _check_size(source.shape[:2])
            return array_to_rgb(source)
        if isinstance(source, Image.Image):
            _check_size(source.size)
            return _upright(pil_to_rgb(source), source, exif)
        with _open_file(source) as file:
            tiff = _find_page(file, page)
            if tiff and tiff.is_too_deep:
                return _decode_deep(file, tiff.frame)
            with _open_image(file, tiff.frame if tiff else 0) as image:
                is_too_deep = image.format == "PNG" and image.tile[0][3] in (
                    "RGB;16B",
                    "RGBA;16B",
                    "LA;16B",
                )
                return _upright(
                    _decode_deep(file) if is_too_deep else pil_to_rgb(image), image, exif
                )


def image_size(source: EncodedImage, exif: bool = True, page: int | None = None) -> tuple[int, int]:
    """The width and height that `load_image` would give, from the file's header."""
    with _blaming(source), _open_file(source) as file:
        if tiff := _find_page(file, page):
            return tiff.size[::-1] if tiff.is_turned else tiff.size
        with _open_image(file) as image:
            return image.size[::-1] if exif and _turn(image)[0] else image.size


def count_pages(source: ImageSource) -> int:
    """The pages of a TIFF file. Any other image, even an animation, is one page."""
    if isinstance(source, np.ndarray | Image.Image):
        return 1
    with _blaming(source), _open_file(source) as file:
        return len(list_pages(file)) or 1


def find_images(paths: Iterable[str | os.PathLike[str]], skip: Path | None = None) -> list[Path]:
    """The paths, with each folder replaced by the images below it: 2.jpg comes before 10.jpg.

    Hidden files and subfolders are left out, and so is the subfolder `skip`.
    """
    found: list[Path] = []
    for path in map(Path, paths):
        found += (
            sorted(_images_below(path, skip and skip.resolve()), key=natural_key)
            if path.is_dir()
            else [path]
        )
    return found


def natural_key(path: str | Path) -> list[str | int]:
    """Sorts names by the value of the numbers in them."""
    parts = re.split(r"([0-9]+)", str(path))
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


def _images_below(folder: Path, skip: Path | None) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [
            name for name in folders if name[0] != "." and Path(parent, name).resolve() != skip
        ]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in IMAGE_SUFFIXES)


@contextmanager
def _blaming(source: ImageSource) -> Iterator[None]:
    """Turns any decoder's failure into an error that names the file."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "image"
    try:
        yield
    except UnidentifiedImageError:
        raise InputError(f"{name}: empty, damaged, or not an image in a known format") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name}: larger than the limit of {MAX_PIXELS:,} pixels") from None
    except _DECODER_ERRORS as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None


def _open_file(source: EncodedImage) -> BinaryIO:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected a path, bytes, PIL image or array, not {type(source).__name__}")
    if Path(source).is_fifo():
        raise InputError("a pipe cannot be read as an image; save it to a file")
    return Path(source).open("rb")


def _find_page(file: BinaryIO, number: int | None) -> TiffPage | None:
    """The description of a page, if the file is a TIFF."""
    pages, number = list_pages(file), number or 1
    if not 1 <= number <= max(len(pages), 1):
        raise InputError(f"there is no page {number}")
    if not pages:
        return None
    if not all(pages[number - 1].size):
        raise InputError(f"the file is cut short at page {number}")
    _check_size(pages[number - 1].size)
    return pages[number - 1]


def _open_image(file: BinaryIO, frame: int = 0) -> ImageFile.ImageFile:
    """Opens an image without decoding it."""
    Image.init()
    image = Image.open(file, formats=[name for name in _FORMATS if name in Image.OPEN])
    if frame:
        image.seek(frame)
    _check_size(image.size)
    return image


def _decode_deep(file: BinaryIO, frame: int = 0) -> np.ndarray:
    """Decodes colour of more than 8 bits, of which Pillow would keep only the highest."""
    file.seek(0)
    data = np.frombuffer(file.read(), np.uint8)
    is_whole, frames = cv2.imdecodemulti(data, cv2.IMREAD_UNCHANGED, range=(frame, frame + 1))
    if not is_whole:
        raise UnidentifiedImageError
    if frames[0].ndim == 3:
        frames[0][..., :3] = frames[0][..., 2::-1]
    return array_to_rgb(frames[0])


def _turn(image: Image.Image) -> tuple[bool, int | None]:
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1), _UPRIGHT)
    except _DECODER_ERRORS:  # viewers show an image whose metadata is broken
        return _UPRIGHT


def _upright(pixels: np.ndarray, image: Image.Image, exif: bool) -> np.ndarray:
    """Applies the orientation of a decoded image. Pillow has by then used up that of a TIFF."""
    swap, flip = _turn(image) if exif else _UPRIGHT
    pixels = cv2.transpose(pixels) if swap else pixels
    return pixels if flip is None else cv2.flip(pixels, flip, pixels)


def _check_size(size: tuple[int, ...]) -> None:
    if np.prod(size, dtype=np.int64) > MAX_PIXELS:
        raise InputError(f"larger than the limit of {MAX_PIXELS:,} pixels")
