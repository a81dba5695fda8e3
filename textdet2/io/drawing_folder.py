"""The folder that `--draw` fills."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from textdet2.document import Page
from textdet2.io.drawing import draw_words
from textdet2.io.files import atomic_write
from textdet2.io.fonts import load_font
from textdet2.io.images import load_image

_NAME = re.compile(r".*-words(-\d+)?\.png", re.DOTALL)
_MAX_STEM = 60  # characters, of up to four bytes each in a name of at most 255


class DrawingFolder:
    """Saves drawings as `NAME-words.png`, numbered where an input or another drawing is so named.

    Args:
        inputs: the images, which are never overwritten.
        font: a font file for the words.
    """

    def __init__(
        self, folder: Path, inputs: Iterable[str | Path], font: Path | None = None
    ) -> None:
        load_font(font, 10)  # refuses a bad one before any work is done
        self._folder, self._font = folder, font
        self._taken = set(map(_identity, inputs))
        self._copies: dict[str, int] = {}

    def take_name(self, page: Page) -> Path:
        """A free path for a page. The same pages in the same order get the same paths."""
        stem = Path(page.image).stem[:_MAX_STEM] + (f"-page{page.page}" if page.page else "")
        while True:
            copy = self._copies[stem] = self._copies.get(stem, 0) + 1
            path = self._folder / f"{stem}-words{f'-{copy}' * (copy > 1)}.png"
            if _identity(path) not in self._taken:
                self._taken.add(_identity(path))
                return path

    def save(self, page: Page, path: Path, exif: bool = True) -> None:
        picture = draw_words(load_image(page.image, exif, page.page), page.words, self._font)
        with atomic_write(path) as file:
            picture.save(file, "PNG", compress_level=1)


def is_drawing(path: Path, folder: Path) -> bool:
    """Whether a file lies in the folder and is named as its drawings are."""
    return bool(_NAME.fullmatch(path.name)) and _identity(path.parent) == _identity(folder)


def _identity(path: str | Path) -> str:
    return os.path.realpath(path).casefold()  # Some file systems ignore case.
