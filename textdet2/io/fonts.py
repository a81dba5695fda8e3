"""Chooses, among the installed fonts, those that can draw some texts."""

import logging
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont

from textdet2.errors import InputError

# By file name, the plain faces of Linux, macOS and Windows come first.
_PLAIN = re.compile("noto.?sans|wqy|droid|hiragino|arial|msyh|yugoth|malgun", re.IGNORECASE)
_STYLED = re.compile("bold|black|light|thin|italic|oblique|condensed|unifont", re.IGNORECASE)
_USELESS = re.compile("lastresort", re.IGNORECASE)  # It draws a box for every character.

logger = logging.getLogger(__name__)


def default_font() -> Path:
    """DejaVu Sans, which matplotlib ships. Importing matplotlib to ask would take far longer."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).with_name("mpl-data") / "fonts" / "ttf" / "DejaVuSans.ttf"


@cache
def load_font(file: str | Path | None, size: int) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(file or default_font(), size)
    except OSError:
        raise InputError(f"{file} is not a font file") from None


def choose_fonts(texts: Iterable[str], preferred: Path) -> dict[str, Path]:
    """A font file for each text: the preferred one, unless another has more of it."""
    load_font(preferred, 10)  # refuses a bad one
    texts = set(texts)
    wanted = frozenset("".join(texts))
    if all(map(str.isascii, wanted)) and preferred == default_font():
        return dict.fromkeys(texts, preferred)
    has = _cover(wanted, preferred)
    return {text: max(has, key=lambda file: len(has[file].intersection(text))) for text in texts}


@lru_cache(maxsize=16)
def _cover(wanted: frozenset[str], first: Path) -> dict[Path, frozenset[str]]:
    """A few fonts that have the characters between them, and which each has."""
    has = {first: _drawable(first, wanted)}
    missing = wanted - has[first]
    for file in _installed_fonts() if missing else ():
        if _drawable(file, missing):
            has[file] = _drawable(file, wanted)
            if not (missing := missing - has[file]):
                break
    if missing:
        logger.warning("no installed font can draw %r; name one with --font", min(missing))
    return has


def _drawable(file: Path, characters: frozenset[str]) -> frozenset[str]:
    from matplotlib.ft2font import FT2Font

    try:
        face = FT2Font(str(file))
    except (OSError, RuntimeError):  # It is damaged, or has been removed.
        return frozenset()
    return frozenset(c for c in characters if face.scalable and face.get_char_index(ord(c)))


@cache
def _installed_fonts() -> list[Path]:
    from matplotlib.font_manager import findSystemFonts

    files = [Path(file) for file in findSystemFonts() if not _USELESS.search(file)]
    files.sort(key=lambda f: (bool(_STYLED.search(f.name)), not _PLAIN.search(f.name), f.name))
    return [default_font(), *files]
