"""Any input as a stream of decoded pages."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from textdet2.errors import InputError
from textdet2.io.sources.base import Source, blaming
from textdet2.io.sources.opening import ImageLike, enter_source, name_of, repeatable


@dataclass(frozen=True)
class LoadedPage:
    """A page's pixels, or the reason why there are none.

    Attributes:
        name: the input's path; empty if it came from memory.
        number: from 1, in an input of several pages.
        pixels: (H, W, 3) uint8 RGB, as a viewer shows them.
        image: what `load_image(image, page=number)` takes to give the pixels again.
    """

    name: str
    number: int | None = None
    pixels: np.ndarray | None = None
    image: ImageLike | None = None
    error: str | None = None


@dataclass(frozen=True)
class Remainder:
    """An input less the pages that are `done`. They count from 1, and a lone image is page 1."""

    image: ImageLike
    done: frozenset[int] = frozenset()


def load_pages(image: ImageLike | Remainder) -> Iterator[LoadedPage]:
    """Decodes a page at a time. One that cannot be read has an `error`, and the rest go on."""
    image, done = (image.image, image.done) if isinstance(image, Remainder) else (image, ())
    name = name_of(image)
    with ExitStack() as stack:
        try:
            with blaming(name):
                source = enter_source(image := repeatable(image), stack)
        except InputError as error:
            yield LoadedPage(name, error=str(error))
            return
        for number in range(1, len(source) + 1):
            if number not in done:
                yield _load(source, name, number, image)


def load_only_page(image: ImageLike) -> LoadedPage:
    """The page of an input that has just one. Raises `InputError` if it cannot be read."""
    name = name_of(image)
    with blaming(name), ExitStack() as stack:
        source = enter_source(image := repeatable(image), stack)
        if len(source) > 1:
            raise InputError(f"it has {len(source)} pages; read them with `Reader.map`")
        return LoadedPage(name, None, source.load(0), image)


def _load(source: Source, name: str, number: int, image: ImageLike) -> LoadedPage:
    stated = number if len(source) > 1 else None
    try:
        with blaming(name):
            return LoadedPage(name, stated, source.load(number - 1), image)
    except InputError as error:
        return LoadedPage(name, stated, error=str(error))
