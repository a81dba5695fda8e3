"""Single images: arrays, Pillow's images, and the files that Pillow and its plugins decode."""

import warnings
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from textdet2.errors import import_extra
from textdet2.io.exif import UPRIGHT, Turn, turn_for
from textdet2.io.pixels import array_to_rgb, check_array, pil_to_rgb
from textdet2.io.sources.base import DECODER_ERRORS, Source, checked_size

# Pillow knows more formats, but some of those run other programs, as EPS runs Ghostscript.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "PPM", "JPEG2000", "ICO", "TGA")
_DEEP_PNG_MODES = ("RGB;16B", "RGBA;16B", "LA;16B")
_AVIF_BRANDS = {b"avif", b"avis"}
_HEIF_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}

# Pillow warns from half its limit upwards; `MAX_PIXELS` is the limit that counts here.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class ArraySource(Source):
    def __init__(self, array: np.ndarray) -> None:
        check_array(array)
        self._array, self._size = array, checked_size(array.shape[1], array.shape[0])

    def size(self, index: int) -> tuple[int, int]:
        return self._size

    def load(self, index: int, exif: bool = True) -> np.ndarray:
        return array_to_rgb(self._array)


class PillowSource(Source):
    def __init__(self, image: Image.Image) -> None:
        checked_size(*image.size)
        self._image = image

    def size(self, index: int) -> tuple[int, int]:
        return self._image.size

    def load(self, index: int, exif: bool = True) -> np.ndarray:
        pixels = pil_to_rgb(self._image)
        return self.turn().show(pixels) if exif else pixels

    def turn(self) -> Turn:
        try:
            return turn_for(self._image.getexif().get(ExifTags.Base.Orientation))
        except DECODER_ERRORS:  # viewers show an image whose metadata is broken
            return UPRIGHT


class ImageFileSource(Source):
    """A file of one image, or an animation's first frame. It keeps no decoded pixels."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def size(self, index: int) -> tuple[int, int]:
        return PillowSource(open_image(self._file)).size(index)

    def load(self, index: int, exif: bool = True) -> np.ndarray:
        source = PillowSource(image := open_image(self._file))
        if image.format != "PNG" or image.tile[0][3] not in _DEEP_PNG_MODES:
            return source.load(index, exif)
        return (source.turn() if exif else UPRIGHT).show(decode_deep(self._file))

    def turn(self) -> Turn:
        return PillowSource(open_image(self._file)).turn()


def open_image(file: BinaryIO) -> ImageFile.ImageFile:
    """Opens an image without decoding it."""
    file.seek(0)
    brands = _brands(file.read(64))
    file.seek(0)
    if brands & _AVIF_BRANDS:
        from pillow_avif.AvifImagePlugin import AvifImageFile  # Some builds of Pillow lack AVIF.

        return AvifImageFile(file)
    if brands & _HEIF_BRANDS:
        return import_extra("pillow_heif", "heic").HeifImageFile(file)
    Image.init()
    return Image.open(file, formats=[name for name in _FORMATS if name in Image.OPEN])


def is_heif(header: bytes) -> bool:
    """Whether it is a HEIC or an AVIF image, which start as an MP4 video does."""
    return bool(_brands(header) & (_AVIF_BRANDS | _HEIF_BRANDS))


def _brands(header: bytes) -> set[bytes]:
    """The formats that an ISO base media file, such as an AVIF or a HEIC, claims to follow."""
    box = header[: int.from_bytes(header[:4], "big")] if header[4:8] == b"ftyp" else b""
    return {box[start : start + 4] for start in range(8, len(box), 4)}


def decode_deep(file: BinaryIO, frame: int = 0) -> np.ndarray:
    """Decodes colour of more than 8 bits, of which Pillow would keep only the highest."""
    file.seek(0)
    data = np.frombuffer(file.read(), np.uint8)
    is_whole, frames = cv2.imdecodemulti(data, cv2.IMREAD_UNCHANGED, range=(frame, frame + 1))
    if not is_whole:
        raise UnidentifiedImageError
    if frames[0].ndim == 3:
        frames[0][..., :3] = frames[0][..., 2::-1]
    return array_to_rgb(frames[0])
