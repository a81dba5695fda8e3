"""Decodes several image files at once, for a reader that one thread could not keep fed."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from textdet2.io.sources.opening import ImageLike
from textdet2.io.sources.pages import LoadedPage, Remainder, load_pages

_MAX_FILE_BYTES = 10_000_000  # Larger files wait their turn, which bounds the memory.
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp")  # These hold one page.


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
            pages = load_pages(image, frame_rate)
            if threads > 1 and _is_small_file(image):
                waiting.append((pool.submit(next, pages, None), pages))
                yield from release(keep=threads)
            else:
                yield from release(keep=0)
                yield from pages
        yield from release(keep=0)


def _is_small_file(image: ImageLike | Remainder) -> bool:
    image = image.image if isinstance(image, Remainder) else image
    if not isinstance(image, str | os.PathLike):
        return False
    path = Path(image)
    is_image = path.suffix.lower() in _SUFFIXES and os.path.isfile(path)  # noqa: PTH113
    return is_image and path.stat().st_size <= _MAX_FILE_BYTES
