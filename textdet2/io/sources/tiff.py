"""The pages of a TIFF file, even of one that Pillow cannot decode or that ends early."""

import warnings
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import ExifTags, TiffImagePlugin, UnidentifiedImageError

from textdet2.errors import InputError
from textdet2.io.exif import turn_for
from textdet2.io.pixels import pil_to_rgb
from textdet2.io.sources.base import Source, checked_size
from textdet2.io.sources.raster import decode_deep, open_image

_TAGS = ExifTags.Base
_IS_PREVIEW = 1  # a bit of NewSubfileType


class _Directory(NamedTuple):
    frame: int  # counted with the previews
    size: tuple[int, int]  # as shown; (0, 0) where the file ends before the page's description
    is_too_deep: bool  # for Pillow, which keeps 8 bits of colour and 32 of grey


class TiffSource(Source):
    """The pages, less the previews. Both decoders apply a page's orientation unasked."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._pages = file, _list_pages(file)
        if not self._pages:
            raise UnidentifiedImageError

    def __len__(self) -> int:
        return len(self._pages)

    def size(self, index: int) -> tuple[int, int]:
        if not all(self._pages[index].size):
            raise InputError(f"the file is cut short at page {index + 1}")
        return checked_size(*self._pages[index].size)

    def load(self, index: int, exif: bool = True) -> np.ndarray:
        self.size(index)
        page = self._pages[index]
        if page.is_too_deep:
            return decode_deep(self._file, page.frame)
        with open_image(self._file) as image:
            image.seek(page.frame)
            return pil_to_rgb(image)


def is_tiff(header: bytes) -> bool:
    return header[:4] in TiffImagePlugin.PREFIXES


def _list_pages(file: BinaryIO) -> list[_Directory]:
    file.seek(0)
    header = file.read(16)
    tags = TiffImagePlugin.ImageFileDirectory_v2(header if header[2] == ord("+") else header[:8])
    pages: list[_Directory] = []
    previews: list[_Directory] = []
    seen = set()
    while tags.next and tags.next not in seen:
        seen.add(tags.next)
        file.seek(tags.next)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a damaged page; decoding it gives the error
            tags.load(file)
        stored = tags.get(_TAGS.ImageWidth, 0), tags.get(_TAGS.ImageLength, 0)
        bits = tags.get(_TAGS.BitsPerSample, (1,))
        page = _Directory(
            len(seen) - 1,
            turn_for(tags.get(_TAGS.Orientation)).size(stored),
            is_too_deep=bits[0] > (8 if len(bits) > 1 else 32),
        )
        (previews if tags.get(_TAGS.NewSubfileType, 0) & _IS_PREVIEW else pages).append(page)
    return pages or previews
