"""Chooses which of a video's frames are worth reading."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from textdet2.errors import InputError
from textdet2.io.sources.video import Frame, VideoSource

FRAME_RATE = 4.0  # samples a second

# A frame has changed if any 3x3 pixels have, by this much on average. A measure of the whole frame
# would miss one small digit.
_CHANGE = 8


class Still(NamedTuple):
    """A picture, and the milliseconds of the first and the last sample that show it."""

    first: int
    last: int
    pixels: np.ndarray


def check_frame_rate(rate: float) -> None:
    if not 0 < rate <= 1000:
        raise InputError(f"the frame rate must be above 0 and at most 1000, not {rate:g}")


def sample(source: VideoSource, rate: float, start: int = 0) -> Iterator[Still]:
    """The different pictures from `start` on, then any damage as an error."""
    still = None
    for time, frame in _at_rate(source.frames(start), rate, start):
        pixels = source.pixels(frame)
        if still and not _differ(still.pixels, pixels):
            still = still._replace(last=time)
        else:
            yield from filter(None, [still])
            still = Still(time, time, pixels)
    yield from filter(None, [still])
    if source.damage is not None:
        raise InputError(f"the video is damaged or cut short at {source.damage:.1f} s")


def _at_rate(frames: Iterable[Frame], rate: float, start: int) -> Iterator[Frame]:
    """The first frame, the one on display at each tick, and the last unless it precedes `start`."""

    def ticks_before(time: int) -> int:
        return math.ceil((time - 1) * rate / 1000)  # Times may have been rounded up.

    shown = None
    for index, frame in enumerate(frames):
        if shown and (index == 1 or ticks_before(shown[0]) < ticks_before(frame[0])):
            yield max(shown[0], start), shown[1]
        shown = frame
    if shown and shown[0] >= start:
        yield shown


def _differ(first: np.ndarray, second: np.ndarray) -> bool:
    return (
        first.shape != second.shape or cv2.blur(cv2.absdiff(first, second), (3, 3)).max() > _CHANGE
    )
