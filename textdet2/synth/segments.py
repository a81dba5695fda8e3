"""The digits of a seven-segment display, which few font collections have."""

import cv2
import numpy as np

from textdet2.synth.face import CAP_HEIGHT, Face, Glyph
from textdet2.synth.rng import Rng

# Each segment's two ends, in widths and heights of a digit.
_SEGMENTS = {
    "a": ((0, 0), (1, 0)),
    "b": ((1, 0), (1, 0.5)),
    "c": ((1, 0.5), (1, 1)),
    "d": ((0, 1), (1, 1)),
    "e": ((0, 0.5), (0, 1)),
    "f": ((0, 0), (0, 0.5)),
    "g": ((0, 0.5), (1, 0.5)),
}
# What each character lights, in each of its usual forms.
_FORMS = {
    "0": ["abcdef"],
    "1": ["bc"],
    "2": ["abdeg"],
    "3": ["abcdg"],
    "4": ["bcfg"],
    "5": ["acdfg"],
    "6": ["acdefg", "acdefg", "cdefg"],
    "7": ["abc", "abcf"],
    "8": ["abcdefg"],
    "9": ["abcdfg", "abcdfg", "abcfg"],
    "-": ["g"],
}
_MARGIN = 12  # pixels around a digit, for its slant and its strokes


class SegmentFace(Face):
    """A face of random proportions, with the digits and `-.:` alone."""

    def __init__(self, rng: Rng) -> None:
        self.style, self.space, self.stroke = "display", 1.2, rng.uniform(0.07, 0.17)
        self._legible = True
        self._thickness = self.stroke * CAP_HEIGHT
        self._size = np.array([rng.uniform(0.38, 0.55) * CAP_HEIGHT, CAP_HEIGHT - self._thickness])
        self._slant, self._gap = rng.choice((0, rng.uniform(0, 0.2))), rng.uniform(-0.3, 1.5)
        self._ghost = rng.uniform(10, 40) * rng.chance(0.25)  # how much an unlit segment shows
        spacing = self._thickness * 2 + rng.uniform(1, 7)
        advance = float(self._size[0]) + spacing
        self._glyphs = {c: self._digit(rng.choice(forms), advance) for c, forms in _FORMS.items()}
        room = rng.choice((0, 0, 2 * self._thickness))  # A point mostly takes no place of its own.
        self._glyphs["."] = self._dots([1], room, (room - spacing) / 2)
        self._glyphs[":"] = self._dots([0.3, 0.7], spacing, 0)

    def glyph(self, character: str) -> Glyph | None:
        return self._glyphs.get(character)

    def _digit(self, lit: str, advance: float) -> Glyph:
        bars = {name: self._bar(*np.array(ends) * self._size) for name, ends in _SEGMENTS.items()}
        levels = [255 if name in lit else self._ghost for name in bars]
        return self._draw(list(bars.values()), levels, advance)

    def _bar(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        along = (end - start) / np.linalg.norm(end - start)
        start, end = start + self._gap * along, end - self._gap * along
        tip, side = along * self._thickness / 2, along[::-1] * self._thickness / 2
        return np.array(
            [start, start + tip + side, end - tip + side, end, end - tip - side, start + tip - side]
        )

    def _dots(self, levels: list[float], advance: float, x: float) -> Glyph:
        square = 0.55 * self._thickness * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        dots = [square + np.array([x, level * self._size[1]]) for level in levels]
        return self._draw(dots, [255] * len(dots), advance)

    def _draw(self, shapes: list[np.ndarray], levels: list[float], advance: float) -> Glyph:
        canvas = np.zeros((CAP_HEIGHT + 2 * _MARGIN,) * 2, np.uint8)
        for shape, level in zip(shapes, levels, strict=True):
            slanted = shape + np.outer(self._size[1] - shape[:, 1], (self._slant, 0)) + _MARGIN
            cv2.fillPoly(canvas, [(16 * slanted).astype(np.int32)], (level,), cv2.LINE_AA, 4)
        x, y, width, height = cv2.boundingRect(canvas)
        top = y - _MARGIN - round(self._size[1] + self._thickness / 2)
        return Glyph(canvas[y : y + height, x : x + width], x - _MARGIN, top, advance)
