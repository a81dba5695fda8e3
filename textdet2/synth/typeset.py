"""Setting words in flat lines and blocks of ink coverage."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from textdet2.geometry.crops import resize
from textdet2.synth.face import CAP_HEIGHT, Face, Glyph
from textdet2.synth.rng import Rng

_BORDER = 3  # blank pixels around a line, so that filters and dilation do not cut the ink


@dataclass
class Block:
    """Set text.

    Attributes:
        ink: (H, W) uint8 coverage.
        boxes: (N, 4) left, top, right and bottom of each word's ink.
        texts: the N words.
        baseline: the first line's, from the top.
    """

    ink: np.ndarray
    boxes: np.ndarray
    texts: list[str]
    baseline: float

    def scaled(self, across: float, down: float) -> "Block":
        """The block at another size, as near to these factors as whole pixels allow."""
        rows, columns = self.ink.shape
        height, width = max(round(rows * down), 1), max(round(columns * across), 1)
        ink = resize(self.ink, height, width)
        if down > 1.5:  # enlarged edges are soft: steepen them
            ink = cv2.addWeighted(ink, down, ink, 0, 128 * (1 - down))
        x, y = width / columns, height / rows
        return Block(ink, self.boxes * (x, y, x, y), self.texts, self.baseline * y)


@dataclass
class Typesetter:
    """A face and its spacing. Lengths are in capital heights.

    Attributes:
        tracking: added after every letter.
        space: scales the gap between words.
        bounce: how far each letter may stray from the baseline.
        initial: the enlargement of a word's first letter.
        bold: whether to thicken the strokes.
        stacked: whether letters are turned so as to stand upright in a line that runs downwards.
    """

    face: Face
    tracking: float = 0.0
    space: float = 1.0
    bounce: float = 0.0
    initial: float = 1.0
    bold: bool = False
    stacked: bool = False

    def line(self, rng: Rng, words: Sequence[str], size: float, stretch: float = 1.0) -> Block:
        """Sets one or more words with capitals `size` pixels high, widened by `stretch`."""
        placed, boxes = self._place(rng, words)
        left, top = min(box[0] for box in boxes) - _BORDER, min(box[1] for box in boxes) - _BORDER
        right, bottom = max(box[2] for box in boxes), max(box[3] for box in boxes)
        ink = np.zeros((bottom + _BORDER - top, right + _BORDER - left), np.uint8)
        for bitmap, x, y in placed:
            _stamp(ink, bitmap, x - left, y - top)
        grown = int(self.bold)
        if grown:
            ink = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        corner = (left + grown, top + grown, left - grown, top - grown)
        block = Block(ink, np.subtract(boxes, corner, dtype=float), list(words), -top)
        block = block.scaled(size * stretch / CAP_HEIGHT, size / CAP_HEIGHT)
        if (stroke := self.face.stroke * size * min(stretch, 1)) < 1:  # keep hairlines visible
            block.ink = cv2.convertScaleAbs(block.ink, alpha=min(1 / stroke, 2.5))
        return block

    def width(self, word: str) -> float:
        """How far a word and the space after it move the pen, in capital heights."""
        advances = sum(glyph.advance for c in word if (glyph := self.face.glyph(c)))
        return advances / CAP_HEIGHT + self.tracking * len(word) + self._gap

    @property
    def _gap(self) -> float:
        return self.space * self.face.space + 1.5 * max(self.tracking, 0)

    def _place(
        self, rng: Rng, words: Sequence[str]
    ) -> tuple[list[tuple[np.ndarray, int, int]], list[tuple[int, int, int, int]]]:
        """Each bitmap with its corner, and each word's box, from the start of the baseline."""
        placed: list[tuple[np.ndarray, int, int]] = []
        boxes, pen = [], 0.0
        for word in words:
            first = len(placed)
            for i, character in enumerate(word):
                glyph = self.face.glyph(character)
                if glyph is None:  # a space inside a phrase
                    pen += self._gap * CAP_HEIGHT
                    continue
                if self.stacked:
                    glyph = _turned(glyph)
                elif i == 0 and self.initial != 1:
                    glyph = _enlarged(glyph, self.initial)
                lift = round(rng.spread(self.bounce * CAP_HEIGHT)) if self.bounce else 0
                placed.append((glyph.bitmap, round(pen) + glyph.left, glyph.top + lift))
                pen += glyph.advance + self.tracking * CAP_HEIGHT
            boxes.append(_bounds(placed[first:]))
            pen += self._gap * CAP_HEIGHT
        return placed, boxes


def stack(lines: Sequence[Block], gap: float, align: float) -> Block:
    """Lines one below another, `gap` pixels apart; `align` is 0 for left and 0.5 for centred."""
    if len(lines) == 1:
        return lines[0]
    width = max(line.ink.shape[1] for line in lines)
    step = max(round(gap), 0)
    ink = np.zeros((sum(len(line.ink) + step for line in lines) - step, width), np.uint8)
    boxes, y = [], 0
    for line in lines:
        x = round(align * (width - line.ink.shape[1]))
        _stamp(ink, line.ink, x, y)
        boxes.append(line.boxes + np.array([x, y, x, y]))
        y += len(line.ink) + step
    texts = [text for line in lines for text in line.texts]
    return Block(ink, np.concatenate(boxes), texts, lines[0].baseline)


def _stamp(ink: np.ndarray, bitmap: np.ndarray, x: int, y: int) -> None:
    window = ink[y : y + bitmap.shape[0], x : x + bitmap.shape[1]]
    np.maximum(window, bitmap, out=window)


def _bounds(placed: list[tuple[np.ndarray, int, int]]) -> tuple[int, int, int, int]:
    """The ink's box, stretched to cover small letters so that a dash or a dot has some height."""
    lefts, tops, rights, bottoms = zip(
        *[(x, y, x + bitmap.shape[1], y + bitmap.shape[0]) for bitmap, x, y in placed], strict=True
    )
    return min(lefts), min(*tops, -CAP_HEIGHT * 3 // 5), max(rights), max(*bottoms, 0)


def _turned(glyph: Glyph) -> Glyph:
    bitmap = np.rot90(glyph.bitmap)
    return Glyph(bitmap, 0, -(CAP_HEIGHT + len(bitmap)) // 2, bitmap.shape[1] + 0.25 * CAP_HEIGHT)


def _enlarged(glyph: Glyph, factor: float) -> Glyph:
    bitmap = cv2.resize(glyph.bitmap, None, fx=factor, fy=factor)
    return Glyph(
        bitmap, round(glyph.left * factor), round(glyph.top * factor), glyph.advance * factor
    )
