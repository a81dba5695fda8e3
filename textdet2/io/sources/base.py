"""What every source of pages offers, and the limits that all of them keep."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import contextmanager

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from textdet2.errors import InputError
from textdet2.io.exif import UPRIGHT, Turn

MAX_PIXELS = 175_000_000  # just under the size at which Pillow itself refuses a file
DECODER_ERRORS = (
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    TypeError,
    RuntimeError,
    struct.error,
    cv2.error,
)


class Source(ABC):
    """One or more pages, indexed from 0, each decoded only when it is asked for."""

    def __len__(self) -> int:
        return 1

    @abstractmethod
    def size(self, index: int) -> tuple[int, int]:
        """A page's width and height before `turn`, found without decoding it."""

    @abstractmethod
    def load(self, index: int, exif: bool = True) -> np.ndarray:
        """A page as (H, W, 3) uint8 RGB, after `turn` if `exif` is set."""

    def turn(self) -> Turn:
        """The EXIF orientation, where the decoder leaves it to the caller."""
        return UPRIGHT


def checked_size(width: int, height: int) -> tuple[int, int]:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError
    return width, height


@contextmanager
def blaming(name: str) -> Generator[None]:
    """Turns any decoder's failure into an error that names the file."""
    name = name or "image"
    try:
        yield
    except UnidentifiedImageError:
        raise InputError(f"{name}: empty, damaged, or not an image in a known format") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name}: larger than the limit of {MAX_PIXELS:,} pixels") from None
    except DECODER_ERRORS as error:
        reason = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise InputError(f"{name}: {reason}") from None
