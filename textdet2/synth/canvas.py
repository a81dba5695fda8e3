"""A flat page that remembers the words written on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from textdet2.synth.colours import Colour, blend, solid
from textdet2.synth.face import CAP_HEIGHT, Glyph
from textdet2.synth.rng import Rng
from textdet2.synth.text_sampler import TextStyle
from textdet2.synth.warp import loosened


class Style(NamedTuple):
    """How some words are written; `size` is the capital height in pixels."""

    text_style: TextStyle
    size: float
    colour: Colour


@dataclass
class Canvas:
    """An RGB image, with the box and text of each of its words."""

    rng: Rng
    image: np.ndarray
    boxes: list[np.ndarray] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    def write(
        self,
        style: Style,
        words: Sequence[str],
        left: float,
        right: float,
        baseline: float,
        align: float = 0.0,
    ) -> float:
        """Writes as many of the words as fit, and returns the x at which they end.

        `align` is 0 for flush left, 0.5 for centred and 1 for flush right.
        """
        typesetter, room = style.text_style.typesetter, (right - left) / style.size
        count = int(np.searchsorted(np.cumsum([typesetter.width(word) for word in words]), room))
        if not count:
            return left
        line = typesetter.line(self.rng, words[:count], style.size)
        width = line.ink.shape[1]
        x, y = round(left + align * (right - left - width)), round(baseline - line.baseline)
        if not self._paint(line.ink, x, y, style.colour):
            return left
        self.boxes.append(loosened(self.rng, line.boxes, style.size) + np.array([x, y, x, y]))
        self.texts += line.texts
        return x + width

    def ornament(self, style: Style, glyph: Glyph, right: float, baseline: float) -> None:
        """Draws something that is not text, up to `right`."""
        bitmap, _, top, _ = glyph.scaled(style.size / CAP_HEIGHT)
        self._paint(bitmap, round(right) - bitmap.shape[1], round(baseline) + top, style.colour)

    def _paint(self, ink: np.ndarray, x: int, y: int, colour: Colour) -> bool:
        """Does nothing, and says so, if the ink would run off the canvas."""
        window = self.image[max(y, 0) : y + ink.shape[0], max(x, 0) : x + ink.shape[1]]
        if fits := window.shape[:2] == ink.shape:
            blend(window, solid(colour, window.shape), ink)
        return fits

    def box(
        self,
        left: float,
        top: float,
        right: float,
        bottom: float,
        colour: Colour,
        filled: bool = False,
    ) -> None:
        """A rectangle; a straight rule if it has no width or no height."""
        corners = (round(left), round(top)), (round(right), round(bottom))
        cv2.rectangle(self.image, *corners, colour, cv2.FILLED if filled else 1)

    def key(self, box: Sequence[float], radius: float, colour: Colour, filled: bool) -> None:
        """A rectangle with round corners, given by its left, top, right and bottom."""
        left, top, right, bottom = box
        turns = np.exp(0.5j * np.pi * (np.arange(4)[:, None] + np.linspace(0, 1, 6)))
        xs, ys = (right - radius, left + radius), (bottom - radius, top + radius)
        centres = np.array(xs + xs[::-1]) + 1j * np.repeat(ys, 2)
        ring = (centres[:, None] + radius * turns).ravel()
        points = (16 * np.stack([ring.real, ring.imag], 1)).astype(np.int32)
        if filled:
            cv2.fillPoly(self.image, [points], colour, cv2.LINE_AA, 4)
        else:
            cv2.polylines(self.image, [points], True, colour, 1, cv2.LINE_AA, 4)

    def dashes(self, left: float, right: float, y: float, colour: Colour) -> None:
        """A dotted or dashed rule."""
        dash, row = self.rng.choice((1, 2, 5)), self.image[round(y) : round(y) + 1]
        x = np.arange(max(round(left), 0), min(round(right), self.image.shape[1]))
        row[:, x[x % (dash + 2) < dash]] = colour
