"""Sources of pages: an image, or the pages of a TIFF or a PDF.

A new kind of file needs a `Source`, a branch in `opening.py` and its suffixes there. Nothing that
takes pages from here knows which kind gave them.
"""

from textdet2.io.sources.base import MAX_PIXELS, Source
from textdet2.io.sources.opening import IMAGE_SUFFIXES, SUFFIXES, ImageLike, open_source
from textdet2.io.sources.pages import LoadedPage, Remainder, load_only_page, load_pages

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_PIXELS",
    "SUFFIXES",
    "ImageLike",
    "LoadedPage",
    "Remainder",
    "Source",
    "load_only_page",
    "load_pages",
    "open_source",
]
