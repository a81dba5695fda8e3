"""Draws words on their image."""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.geometry.boxes import min_area_box

_COLOURS = ("#00a651", "#e6194b", "#0077e6", "#e67300", "#9b30d9", "#008f8f")
_IGNORED = "#808080"


def draw_words(
    image: np.ndarray, words: Iterable[Word], font: str | Path | None = None
) -> Image.Image:
    """A copy of an RGB image with each word outlined and its text above it, coloured by line.

    Args:
        font: a font file, for scripts beyond the Latin, Greek and Cyrillic of the default.
    """
    picture = Image.fromarray(image)
    draw = ImageDraw.Draw(picture)
    tag = (0.0, 0.0, 0.0, 0.0)
    for index, word in enumerate(words):
        colour = _COLOURS[(index if word.line is None else word.line) % len(_COLOURS)]
        colour = _IGNORED if word.ignore else colour
        height = float(np.linalg.norm(min_area_box(word.polygon)[2]))
        size = int(max(min(0.5 * height, max(picture.size) / 40), 10))
        ring = [(x, y) for x, y in np.asarray(word.polygon).tolist()]
        draw.line([*ring, *ring[:1]], colour, width=round(size / 8), joint="curve")
        if word.text:
            points = np.asarray(word.polygon)
            top = points[:, 1].min()
            middle = points[points[:, 1] <= top + height / 4, 0].mean()
            text = " ".join(word.text.split())
            tag = _label(draw, picture.size, (middle, top), text, _font(font, size), colour, tag)
    return picture


def _label(
    draw: ImageDraw.ImageDraw,
    bounds: tuple[int, int],
    foot: tuple[float, float],
    text: str,
    font: ImageFont.FreeTypeFont,
    colour: str,
    previous: tuple[float, float, float, float],
) -> tuple[float, float, float, float]:
    """Writes text on a tag that stands on `foot`, or as near as the picture and the `previous` tag
    allow. Tags are given by their left, top, right and bottom."""
    left, top, right, bottom = font.getbbox(text)
    width, height = right - left + 4, bottom - top + 4
    x = max(min(foot[0] - width / 2, bounds[0] - width), 0)
    y = max(min(foot[1], bounds[1]) - height, 0)
    if previous[0] < x < previous[2] and previous[1] - height < y < previous[3]:
        x = max(min(previous[2] + 2, bounds[0] - width), 0)
    draw.rectangle(tag := (x, y, x + width, y + height), colour)
    draw.text((x + 2 - left, y + 2 - top), text, "white", font)
    return tag


def default_font() -> Path:
    """DejaVu Sans, which matplotlib ships. Importing matplotlib to ask would take far longer."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).with_name("mpl-data") / "fonts" / "ttf" / "DejaVuSans.ttf"


@cache
def _font(file: str | Path | None, size: int) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(file or default_font(), size)
    except OSError:
        raise InputError(f"{file} is not a font file") from None
