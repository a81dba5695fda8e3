"""Lists the pages of a TIFF file, even of one that Pillow cannot decode or that ends early."""

import warnings
from typing import BinaryIO, NamedTuple

from PIL import ExifTags, TiffImagePlugin

_TAGS = ExifTags.Base
_IS_PREVIEW = 1  # a bit of NewSubfileType


class TiffPage(NamedTuple):
    frame: int  # counted with the previews
    size: tuple[int, int]  # as stored; (0, 0) where the file ends before the page's description
    is_turned: bool  # a viewer swaps its sides
    is_too_deep: bool  # for Pillow, which keeps 8 bits of colour and 32 of grey


def list_pages(file: BinaryIO) -> list[TiffPage]:
    """The pages, less the previews. A file of another format has none."""
    file.seek(0)
    header = file.read(16)
    if header[:4] not in TiffImagePlugin.PREFIXES:
        return []
    tags = TiffImagePlugin.ImageFileDirectory_v2(header if header[2] == ord("+") else header[:8])
    pages: list[TiffPage] = []
    previews: list[TiffPage] = []
    seen = set()
    while tags.next and tags.next not in seen:
        seen.add(tags.next)
        file.seek(tags.next)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a damaged page; decoding it gives the error
            tags.load(file)
        size = tags.get(_TAGS.ImageWidth, 0), tags.get(_TAGS.ImageLength, 0)
        bits = tags.get(_TAGS.BitsPerSample, (1,))
        is_too_deep = bits[0] > (8 if len(bits) > 1 else 32)
        page = TiffPage(
            len(seen) - 1, size, tags.get(_TAGS.Orientation) in (5, 6, 7, 8), is_too_deep
        )
        (previews if tags.get(_TAGS.NewSubfileType, 0) & _IS_PREVIEW else pages).append(page)
    return pages or previews
