"""Decodes several image files at once, for a reader that one thread could not keep fed."""

import math
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from textdet2.errors import InputError
from textdet2.io.images import image_size
from textdet2.io.sources.opening import ImageLike, name_of
from textdet2.io.sources.pages import LoadedPage, Remainder, load_pages

_MAX_FILE_BYTES, _MAX_PIXELS = 20_000_000, 25_000_000  # Larger files wait their turn.
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp")


def load_ahead(
    images: Iterable[ImageLike | Remainder], frame_rate: float, threads: int
) -> Iterator[LoadedPage]:
    """The pages of all the inputs, in order. Any but a small image file is opened in its turn."""
    waiting: deque[tuple[Future[LoadedPage | None], Iterator[LoadedPage]]] = deque()

    def release(keep: int) -> Iterator[LoadedPage]:
        while len(waiting) > keep:
            first, rest = waiting.popleft()
            yield from filter(None, [first.result()])
            yield from rest

    with ThreadPoolExecutor(threads) as pool:
        for image in images:
            rest = image if isinstance(image, Remainder) else Remainder(image)
            if threads > 1 and (content := _read_if_small(rest.image)):
                pages = _load_from(content, rest, frame_rate)
                waiting.append((pool.submit(next, pages, None), pages))
                yield from release(keep=threads)
            else:
                yield from release(keep=0)
                yield from load_pages(rest, frame_rate)
        yield from release(keep=0)


def _read_if_small(image: ImageLike) -> bytes | None:
    """A file is read at once: the caller may replace it as soon as the next is asked for."""
    if isinstance(image, str | os.PathLike) and (path := Path(image)).suffix.lower() in _SUFFIXES:
        with suppress(OSError, InputError):  # It is reported in its turn.
            if path.is_file() and path.stat().st_size <= _MAX_FILE_BYTES:
                content = path.read_bytes()
                return content if math.prod(image_size(content)) <= _MAX_PIXELS else None
    return None


def _load_from(content: bytes, rest: Remainder, frame_rate: float) -> Iterator[LoadedPage]:
    named = replace(rest, image=content, name=rest.name or name_of(rest.image))
    for page in load_pages(named, frame_rate):
        yield page if page.error else replace(page, image=rest.image)
