"""Checks an uploaded file against the limits, by its header alone."""

from contextlib import suppress
from typing import BinaryIO

from fastapi import HTTPException
from PIL import Image

from textdet2.errors import InputError
from textdet2.io.sources import MAX_PIXELS, Source, is_video, open_source
from textdet2.serve.limits import Limits


def count_pages(file: BinaryIO, name: str, limits: Limits) -> int:
    """Raises a 4xx answer for a file that is not to be read."""
    if is_video(file):
        raise HTTPException(415, f"{name}: the server reads no videos; use `textdet2 spot`")
    most = min(limits.megapixels, MAX_PIXELS / 1e6)
    with open_source(file, name) as source:
        if (count := len(source)) > limits.pages:
            raise HTTPException(413, f"{name}: {count} pages, over the limit of {limits.pages}")
        if any(_megapixels(source, index) > most for index in range(count)):
            raise HTTPException(413, f"{name}: larger than the limit of {most:g} megapixels")
    return count


def _megapixels(source: Source, index: int) -> float:
    with suppress(InputError):  # A damaged page gets its own error, and the rest are read.
        try:
            width, height = source.size(index)
        except Image.DecompressionBombError:
            return float("inf")
        return width * height / 1e6
    return 0
