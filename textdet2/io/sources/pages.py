"""Any input as a stream of decoded pages."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from textdet2.errors import InputError
from textdet2.io.sources.base import Source, blaming
from textdet2.io.sources.opening import ImageLike, enter_source, name_of, repeatable
from textdet2.io.sources.sampling import FRAME_RATE, sample
from textdet2.io.sources.video import VideoSource


@dataclass(frozen=True)
class FrameInfo:
    """What a video's page has beyond an image's.

    Attributes:
        last_number: of the last sample that shows the same picture, which may be this one.
        first_track: on the first frame alone, the number from which the video's tracks count.
    """

    last_number: int
    first_track: int | None = None


@dataclass(frozen=True)
class LoadedPage:
    """A page's pixels, or the reason why there are none.

    Attributes:
        name: the input's path; empty if it came from memory.
        number: from 1, in an input of several pages.
        pixels: (H, W, 3) uint8 RGB, as a viewer shows them.
        image: what `load_image(image, page=number)` takes to give the pixels again.
        frame: set for a frame of a video.
    """

    name: str
    number: int | None = None
    pixels: np.ndarray | None = None
    image: ImageLike | None = None
    error: str | None = None
    frame: FrameInfo | None = None


@dataclass(frozen=True)
class Remainder:
    """An input less the pages that are `done`. They count from 1, and a lone image is page 1.

    Attributes:
        name: what to call it in results and errors, in place of its path.
        tracks: how many a video has had in its done pages. It goes on after the last of those.
            None if it is known only that the video was read, as from a transcript.
    """

    image: ImageLike
    done: frozenset[int] = frozenset()
    name: str | None = None
    tracks: int | None = 0


def load_pages(
    image: ImageLike | Remainder, frame_rate: float = FRAME_RATE
) -> Iterator[LoadedPage]:
    """Decodes a page at a time. One that cannot be read has an `error`, and the rest go on."""
    rest = image if isinstance(image, Remainder) else Remainder(image)
    name = rest.name or name_of(rest.image)
    with ExitStack() as stack:
        try:
            with blaming(name):
                source = enter_source(image := repeatable(rest.image), stack)
        except InputError as error:
            yield LoadedPage(name, error=str(error))
            return
        if not isinstance(source, VideoSource):
            numbers = (n for n in range(1, len(source) + 1) if n not in rest.done)
            yield from (_load(source, name, number, image) for number in numbers)
        elif rest.tracks is not None:
            yield from _load_frames(source, replace(rest, image=image, name=name), frame_rate)


def load_only_page(image: ImageLike) -> LoadedPage:
    """The page of an input that has just one. Raises `InputError` if it cannot be read."""
    name = name_of(image)
    with blaming(name), ExitStack() as stack:
        source = enter_source(image := repeatable(image), stack)
        if isinstance(source, VideoSource):
            raise InputError("it is a video; read it with `Reader.map`")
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


def _load_frames(source: VideoSource, rest: Remainder, rate: float) -> Iterator[LoadedPage]:
    """An error takes the number after the last frame's, which is where a resumed run starts."""
    name, first_track, done = rest.name or "", rest.tracks, max(rest.done, default=0)
    try:
        with blaming(name):
            for first, last, pixels in sample(source, rate, done):
                frame, first_track, done = FrameInfo(last + 1, first_track), None, last + 1
                yield LoadedPage(name, first + 1, pixels, rest.image, frame=frame)
    except InputError as error:
        yield LoadedPage(name, done + 1 if done else None, error=str(error))


def frame_time(number: int) -> float:
    """The seconds from a video's start at which the page with this number is shown."""
    return (number - 1) / 1000
