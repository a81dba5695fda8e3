"""Sources of pages: an image, the pages of a TIFF or a PDF, or the frames of a video.

A new kind of file needs a `Source`, a branch in `opening.py` and its suffixes there. Nothing that
takes pages from here knows which kind gave them.
"""

from textdet2.io.sources.base import MAX_PIXELS, Source
from textdet2.io.sources.opening import (
    IMAGE_SUFFIXES,
    SUFFIXES,
    VIDEO_SUFFIXES,
    ImageLike,
    is_video,
    open_source,
)
from textdet2.io.sources.pages import LoadedPage, Remainder, frame_time, load_only_page, load_pages
from textdet2.io.sources.sampling import FRAME_RATE, check_frame_rate

__all__ = [
    "FRAME_RATE",
    "IMAGE_SUFFIXES",
    "MAX_PIXELS",
    "SUFFIXES",
    "VIDEO_SUFFIXES",
    "ImageLike",
    "LoadedPage",
    "Remainder",
    "Source",
    "check_frame_rate",
    "frame_time",
    "is_video",
    "load_only_page",
    "load_pages",
    "open_source",
]
