"""One font file: its glyph bitmaps, and which of them can be trusted to show their character."""

import math
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from fontTools.ttLib import TTFont, TTLibError
from PIL import Image, ImageDraw, ImageFont
from PIL.features import check_feature

from textdet2.geometry.crops import resize

CAP_HEIGHT = 32  # every face is drawn with capitals this many pixels high, then rescaled

# Probe letters, whose two cases differ in shape: three with ascenders, three without, and others.
_LOWER, _UPPER = "bdhenrafgq", "BDHENRAFGQ"
_MIN_LIKENESS = 0.38
_MIN_CAPITALS_LIKENESS = 0.5  # stricter, since no lower case vouches for the face
_PLAIN_LIKENESS = 0.72
_MIN_ICONS = 300
_HAS_RAQM = check_feature("raqm")


class Glyph(NamedTuple):
    """Ink coverage, its top left corner from the pen on the baseline, and the pen's advance."""

    bitmap: np.ndarray
    left: int
    top: int
    advance: float

    def scaled(self, factor: float) -> "Glyph":
        rows, columns = (max(round(side * factor), 1) for side in self.bitmap.shape)
        left, top = round(self.left * factor), round(self.top * factor)
        return Glyph(resize(self.bitmap, rows, columns), left, top, self.advance * factor)


class Face:
    """A typeface, judged by comparing some of its Latin letters with a plain sans-serif.

    A symbol face draws nothing, and one that shows lower case as capitals draws no lower case.
    A face without Latin letters is taken on trust.

    Attributes:
        style: "plain", "italic" or "mono" if it would do for body text, else "display".
        space: the width of its space, in capital heights.
        stroke: the thickness of its strokes, as a share of the capital height.

    Raises:
        OSError: if the file is not a scalable font.
    """

    def __init__(self, path: Path) -> None:
        font = ImageFont.truetype(path, 48, layout_engine=ImageFont.Layout.BASIC)
        capital = _render(font, "H")
        height = max(len(capital.bitmap), 16) if capital else 34
        self._font = font.font_variant(size=48 * CAP_HEIGHT / height)
        self._missing = _render(self._font, "\U0010ffff")
        self._glyphs: dict[str, Glyph | None] = {}
        self._has_lower = self._has_upper = self._legible = True
        self.style = "plain"
        self.space = min(max(self._font.getlength(" ") / CAP_HEIGHT, 0.35), 0.9)
        self.stroke = 0.13
        self._judge()

    def draws(self, text: str) -> bool:
        """Whether the face has a true glyph for each character but the space."""
        return self._legible and all(self.glyph(c) for c in text if c != " ")

    def glyph(self, character: str) -> Glyph | None:
        """The character's bitmap, if the face has a true one."""
        try:
            return self._glyphs[character]
        except KeyError:
            glyph = self._glyphs[character] = self._load(character)
            return glyph

    def hinted(
        self, texts: Sequence[str], size: float, smooth: bool, features: Sequence[str] = ()
    ) -> list[Glyph | None]:
        """Each text as one bitmap, kerned and fitted to the pixels of capitals `size` high.

        With OpenType `features`, Raqm lays it out if Pillow has that. Letters then keep their
        unfitted advances, so that small text is unevenly spaced, as in many programs.
        """
        shaped = [*features] if features and _HAS_RAQM else None
        font = self._font.font_variant(
            size=max(round(self._font.size * size / CAP_HEIGHT), 1),
            layout_engine=ImageFont.Layout.RAQM if shaped else None,
        )
        return [_render(font, text, size, smooth, shaped) for text in texts]

    def icons(self) -> str:
        """The private-use characters of a face that has little else, as icon fonts do."""
        if self.draws("H"):
            return ""
        with (
            suppress(TTLibError, TypeError),
            TTFont(self._font.path, fontNumber=0, lazy=True) as file,
        ):
            private = [chr(code) for code in file.getBestCmap() if 0xE000 <= code < 0xF900]
            return "".join(private) if len(private) > _MIN_ICONS else ""
        return ""

    def _load(self, character: str) -> Glyph | None:
        if (character.islower() and not self._has_lower) or (
            character.isupper() and not self._has_upper
        ):
            return None
        glyph = _render(self._font, character)
        if glyph is None or (self._missing and np.array_equal(glyph.bitmap, self._missing.bitmap)):
            return None
        bare = unicodedata.normalize("NFD", character)[0]
        if bare != character and (base := self.glyph(bare)):
            return None if np.array_equal(glyph.bitmap, base.bitmap) else glyph  # no accent drawn
        return glyph

    def _judge(self) -> None:
        lower, upper = self._probe(_LOWER), self._probe(_UPPER)
        if not lower and not upper:
            self._legible = not any(map(self.glyph, _LOWER + _UPPER))
            return
        small, capital = _likeness(lower, _LOWER), _likeness(upper, _UPPER)
        self._has_lower = small > _MIN_LIKENESS and _has_ascenders(lower)
        self._has_upper = (
            bool(upper)
            and not _has_ascenders(upper)
            and (self._has_lower or capital > max(_MIN_CAPITALS_LIKENESS, _likeness(upper, _LOWER)))
        )
        moves = all(glyph.advance > 0.1 * CAP_HEIGHT for glyph in lower + upper)
        self._legible = moves and (self._has_lower or self._has_upper)
        if not self._has_lower or min(small, capital) < _PLAIN_LIKENESS:
            self.style = "display"
        elif _slant([cv2.moments(upper[_UPPER.index("H")].bitmap)]) < -0.07:
            self.style = "italic"
        elif len({glyph.advance for glyph in lower + upper}) == 1:
            self.style = "mono"
        self.stroke = float(np.median([_stroke(glyph.bitmap) for glyph in lower or upper]))
        if not (self._has_lower and self._has_upper):
            self._glyphs.clear()

    def _probe(self, letters: str) -> list[Glyph]:
        """The glyphs of all the letters, or of none."""
        glyphs = [glyph for glyph in map(self.glyph, letters) if glyph]
        return glyphs if len(glyphs) == len(letters) else []


def _render(
    font: ImageFont.FreeTypeFont,
    text: str,
    size: float = CAP_HEIGHT,
    smooth: bool = True,
    features: list[str] | None = None,
) -> Glyph | None:
    x, y = math.ceil(size), math.ceil(2 * size)
    try:
        advance = font.getlength(text, "L" if smooth else "1", features=features)
        canvas = Image.new("L", (math.ceil(advance) + 3 * x, y + x))
        draw = ImageDraw.Draw(canvas)
        draw.fontmode = "L" if smooth else "1"
        draw.text((x, y), text, 255, font, anchor="ls", features=features)
    except OSError:  # a damaged outline
        return None
    ink = canvas.getbbox()
    if ink is None:
        return None
    return Glyph(np.asarray(canvas.crop(ink)), ink[0] - x, ink[1] - y, advance)


def _has_ascenders(probes: list[Glyph]) -> bool:
    """Whether the first three probe letters rise above the next three, as true lower case does."""
    tops = [glyph.top for glyph in probes]
    return max(tops[:3]) < sorted(tops[3:6])[1] - 0.06 * CAP_HEIGHT


def _likeness(glyphs: list[Glyph], letters: str) -> float:
    """From about 0 for unrelated shapes to 1 for the reference face's own letters."""
    return float((_shapes(glyphs) * _reference(letters)).sum(axis=1).mean()) if glyphs else 0.0


@cache
def _reference(letters: str) -> np.ndarray:
    font = ImageFont.load_default(44)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return _shapes([glyph for letter in letters if (glyph := _render(font, letter))])


def _shapes(glyphs: list[Glyph]) -> np.ndarray:
    """One unit vector a glyph: what sets it apart from the others, size and slant aside."""
    moments = [cv2.moments(glyph.bitmap) for glyph in glyphs]
    slant = _slant(moments)
    shapes = np.stack(
        [_thumbnail(g.bitmap, m, slant) for g, m in zip(glyphs, moments, strict=True)]
    )
    shapes -= shapes.mean(axis=0)
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6)


def _slant(moments: list[dict[str, float]]) -> float:
    """The shear of some glyphs, negative if they lean to the right."""
    return sum(m["mu11"] for m in moments) / (sum(m["mu02"] for m in moments) + 1)


def _thumbnail(bitmap: np.ndarray, m: dict[str, float], slant: float) -> np.ndarray:
    """36 values that sum to one, covering two standard deviations of the upright ink each way."""
    across = m["mu20"] - 2 * slant * m["mu11"] + slant**2 * m["mu02"]
    step_x, step_y = np.sqrt(np.array([across, m["mu02"]]) / m["m00"] + 0.1) / 6
    linear = np.array([[step_x, slant * step_y], [0, step_y]])
    shift = np.array([m["m10"], m["m01"]]) / m["m00"] - linear @ (11.5, 11.5)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    upright = cv2.warpAffine(bitmap, np.column_stack([linear, shift]), (24, 24), flags=flags)
    cells = cv2.resize(cv2.blur(upright, (5, 5)), (6, 6), interpolation=cv2.INTER_AREA)
    return cells.ravel() / (cells.sum() + 1.0)


def _stroke(bitmap: np.ndarray) -> float:
    """Twice the ink's area over its perimeter, in capital heights."""
    ink = np.zeros((bitmap.shape[0] + 2, bitmap.shape[1] + 2), np.float32)
    ink[1:-1, 1:-1] = bitmap
    edge = np.hypot(ink[1:, 1:] - ink[1:, :-1], ink[1:, 1:] - ink[:-1, 1:])
    return float(2 * ink.sum() / edge.sum() / CAP_HEIGHT)
