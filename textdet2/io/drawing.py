"""Draws words on their image."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont, features

from textdet2.document import Word
from textdet2.geometry.boxes import min_area_box
from textdet2.geometry.points import centre_line
from textdet2.geometry.polygons import overlaps, to_shapes
from textdet2.io.fonts import choose_fonts, default_font, load_font
from textdet2.text.order import reorder_characters
from textdet2.text.script import is_square

_COLOURS = ("#00a651", "#e6194b", "#0077e6", "#e67300", "#9b30d9", "#008f8f")
_IGNORED = "#808080"
_COVERED = 0.1  # A tag hides a word, or another tag, if it covers this share of either.
_CROWDED = 0.15  # Tags are given up if this share of them hide something.

_Box = tuple[float, float, float, float]  # left, top, right, bottom


class _Mark(NamedTuple):
    polygon: np.ndarray
    frame: np.ndarray  # of its smallest rectangle, which points the way that the word runs
    text: str
    font: Path
    colour: str
    line: int | None
    size: int  # of its tag's font

    @property
    def height(self) -> float:
        return float(np.linalg.norm(self.frame[2]))


def draw_words(
    image: np.ndarray, words: Iterable[Word], font: str | Path | None = None
) -> Image.Image:
    """A copy of an RGB image with each word outlined, coloured by line, and written out.

    Texts go on tags above their words. Where tags would hide other words, as on a page of print,
    the picture gets a second half in which each text takes its word's place.

    Args:
        font: a font file, in place of DejaVu Sans. A word that it lacks takes an installed font.
    """
    picture = Image.fromarray(image)
    texts = {word: _as_drawn(word.text or "") for word in words}
    fonts = choose_fonts(texts.values(), Path(font or default_font()))
    marks = [
        _mark(word, text, fonts[text], index, max(picture.size))
        for index, (word, text) in enumerate(texts.items())
    ]
    written = [mark for mark in marks if mark.text]
    tags = _place_tags(written, picture.size)
    is_crowded = _share_hiding(tags, marks, written) > _CROWDED
    draw = ImageDraw.Draw(picture)
    for mark in marks:
        ring = [(x, y) for x, y in mark.polygon.tolist()]
        draw.line([*ring, *ring[:1]], mark.colour, width=round(mark.size / 8), joint="curve")
    if is_crowded:
        return _side_by_side(picture, _typeset(written, picture.size))
    for mark, (left, top, right, bottom) in zip(written, tags, strict=True):
        face = load_font(mark.font, mark.size)
        x, y, _, _ = face.getbbox(mark.text)
        draw.rectangle((left, top, right, bottom), mark.colour)
        draw.text((left + 2 - x, top + 2 - y), mark.text, "white", face)
    return picture


def _as_drawn(text: str) -> str:
    """Without the Raqm library, Pillow draws every script from left to right."""
    text = " ".join(text.split())
    return text if features.check("raqm") else reorder_characters(text)[0]


def _mark(word: Word, text: str, font: Path, index: int, long_side: int) -> _Mark:
    colour = _COLOURS[(index if word.line is None else word.line) % len(_COLOURS)]
    frame = min_area_box(word.polygon)
    if frame[1] @ np.subtract(*centre_line(word.points)[[-1, 0]]) < 0:
        frame[1:] *= -1
    return _Mark(
        np.asarray(word.polygon),
        frame,
        text,
        font,
        _IGNORED if word.ignore else colour,
        word.line,
        size=int(max(min(0.5 * float(np.linalg.norm(frame[2])), long_side / 40), 10)),
    )


def _place_tags(marks: Sequence[_Mark], bounds: tuple[int, int]) -> list[_Box]:
    """Each tag stands on its word, or as near as the picture and the tag before it allow."""
    tags: list[_Box] = [(0, 0, 0, 0)]
    for mark in marks:
        left, top, right, bottom = load_font(mark.font, mark.size).getbbox(mark.text)
        width, height = right - left + 4, bottom - top + 4
        summit = mark.polygon[:, 1].min()
        middle = mark.polygon[mark.polygon[:, 1] <= summit + mark.height / 4, 0].mean()
        x = max(min(middle - width / 2, bounds[0] - width), 0)
        y = max(min(summit, bounds[1]) - height, 0)
        previous = tags[-1]
        if previous[0] < x < previous[2] and previous[1] - height < y < previous[3]:
            x = max(min(previous[2] + 2, bounds[0] - width), 0)
        tags.append((x, y, x + width, y + height))
    return tags[1:]


def _share_hiding(tags: Sequence[_Box], marks: Sequence[_Mark], written: Sequence[_Mark]) -> float:
    """The share of tags that hide another word or another tag."""
    if not tags:
        return 0.0
    boxes = shapely.box(*np.transpose(tags))
    others = [*written, *(mark for mark in marks if not mark.text)]
    shapes = np.concatenate([boxes, to_shapes([mark.polygon for mark in others])])
    tag, shape, area = overlaps(boxes, shapes)
    smaller = np.minimum(shapely.area(boxes)[tag], shapely.area(shapes)[shape])
    is_own = (shape == tag) | (shape == tag + len(tags))
    return len(set(tag[~is_own & (area > _COVERED * smaller)])) / len(tags)


def _typeset(marks: Sequence[_Mark], size: tuple[int, int]) -> Image.Image:
    """A white page with each text where its word is, and no wider than it."""
    page = Image.new("RGB", size, "white")
    sides = [_reading_sides(mark) for mark in marks]
    heights: dict[int | None, list[float]] = {}
    for mark, (_, height) in zip(marks, sides, strict=True):
        heights.setdefault(mark.line, []).append(height)
    for mark, (along, height) in zip(marks, sides, strict=True):
        # Words without ascenders have lower outlines than the rest of their line.
        usual = height if mark.line is None else float(np.median(heights[mark.line]))
        height = min(max(0.9 * np.clip(usual, height / 1.5, height * 1.5), 9), min(size))
        is_column = along[1] > abs(along[0]) and all(map(is_square, mark.text))
        ink = (_render_column if is_column else _render)(
            mark.text, load_font(mark.font, round(height))
        )
        room = float(np.linalg.norm(along)) - height / 6  # Outlines may touch; texts must not.
        width = min(ink.width, max(round(room), round(height)))
        ink = ink.resize((width, ink.height), Image.Resampling.LANCZOS)
        if abs(degrees := -np.degrees(np.arctan2(along[1], along[0]))) > 3:
            ink = ink.rotate(degrees, Image.Resampling.BICUBIC, expand=True)
        x, y = np.rint(mark.frame[0] - np.divide(ink.size, 2)).astype(int).tolist()
        page.paste("black", (x, y), ink)
    return page


def _reading_sides(mark: _Mark) -> tuple[np.ndarray, float]:
    """The side along which a word runs, and its height. A short word may be higher than long."""
    _, along, across = mark.frame
    if len(mark.text) <= 3 and abs(along[0]) < abs(across[0]):
        along, across = across * np.sign(across[0]), along
    return along, float(np.linalg.norm(across))


def _render(text: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    ink = Image.new("L", (int(font.getlength(text)) + 2, sum(font.getmetrics())))
    ImageDraw.Draw(ink).text((1, 0), text, 255, font)
    return ink


def _render_column(text: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    """Characters that lie on their sides, and so stand upright once the text runs downwards."""
    size = round(font.size)
    ink = Image.new("L", (size, size * len(text)))
    for i, character in enumerate(text):
        ImageDraw.Draw(ink).text((size / 2, size * (i + 0.5)), character, 255, font, "mm")
    return ink.transpose(Image.Transpose.ROTATE_90)


def _side_by_side(picture: Image.Image, texts: Image.Image) -> Image.Image:
    """The texts to the right of the picture or, if it is wide, below it."""
    width, height = picture.size
    x, y = (width, 0) if width <= height else (0, height)
    both = Image.new("RGB", (width + x, height + y))
    both.paste(picture)
    both.paste(texts, (x, y))
    ImageDraw.Draw(both).line([(x, y), (x, height) if x else (width, y)], _IGNORED, width=2)
    return both
