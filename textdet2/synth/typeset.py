"""Setting words in flat lines and blocks of ink coverage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from textdet2.geometry.crops import resize
from textdet2.synth.face import CAP_HEIGHT, Face, Glyph
from textdet2.synth.rng import Rng

_BORDER = 3  # blank pixels around a line, so that filters and dilation do not cut the ink
_DOT_PITCH = 5

Raster = Literal["scaled", "hinted", "bitmap", "dots"]
_Placed = tuple[np.ndarray, int, int]  # a bitmap, and the x and y of its corner


@dataclass
class Block:
    """Set text.

    Attributes:
        ink: (H, W) uint8 coverage.
        boxes: (N, 4) left, top, right and bottom of each word's ink.
        texts: the N words.
        baseline: that of the first line with words, from the top.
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
        wobble: how far each letter's advance may be off, as under kerning.
        initial: the enlargement of a word's first letter.
        bold: whether to thicken the strokes.
        stacked: whether letters are turned so as to stand upright in a line that runs downwards.
        raster: "scaled" reduces large letters. "hinted" and "bitmap" draw words as a screen does,
            with and without grey, and "dots" as a pin printer does; these take no other styling.
        features: the OpenType features of those three, as `Face.hinted` takes them.
    """

    face: Face
    tracking: float = 0.0
    space: float = 1.0
    bounce: float = 0.0
    wobble: float = 0.0
    initial: float = 1.0
    bold: bool = False
    stacked: bool = False
    raster: Raster = "scaled"
    features: Sequence[str] = ()

    def line(
        self, rng: Rng, words: Sequence[str | Glyph], size: float, stretch: float = 1.0
    ) -> Block:
        """Sets words with capitals `size` pixels high, widened by `stretch`.

        A `Glyph` among them is an ornament, such as an icon, and gets no box.
        """
        unit = {"scaled": CAP_HEIGHT, "dots": rng.uniform(7, 10)}.get(self.raster, size)
        block = self._set(rng, words, unit)
        if self.raster == "dots":
            return _dotted(rng, block).scaled(*np.divide((size * stretch, size), unit * _DOT_PITCH))
        if self.raster != "scaled":
            return block
        if self.bold:
            block.ink = cv2.dilate(block.ink, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
            block.boxes += (-1, -1, 1, 1)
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

    def _set(self, rng: Rng, words: Sequence[str | Glyph], unit: float) -> Block:
        """The line, with capitals `unit` pixels high."""
        placed: list[_Placed] = []
        boxes, pen = [], 0.0
        for word, glyphs in zip(words, self._shape(words, unit), strict=True):
            for glyph in glyphs:
                lift = round(rng.spread(self.bounce * unit)) if self.bounce else 0
                placed.append((glyph.bitmap, round(pen) + glyph.left, glyph.top + lift))
                slip = rng.spread(self.wobble) if self.wobble else 0
                pen += glyph.advance + (self.tracking + slip) * unit
            if isinstance(word, str):
                boxes.append(_bounds(placed[-len(glyphs) :], unit))
            pen += self._gap * unit
        left, top, right, bottom = np.add(_bounds(placed, unit), _BORDER * np.array([-1, -1, 1, 1]))
        ink = np.zeros((bottom - top, right - left), np.uint8)
        for bitmap, x, y in placed:
            _stamp(ink, bitmap, x - left, y - top)
        shifted = np.array(boxes, float).reshape(-1, 4) - (left, top, left, top)
        return Block(ink, shifted, [word for word in words if isinstance(word, str)], -top)

    def _shape(self, words: Sequence[str | Glyph], unit: float) -> Iterator[list[Glyph]]:
        """The bitmaps of each word."""
        texts = [word for word in words if isinstance(word, str)]
        is_scaled, is_smooth = self.raster == "scaled", self.raster == "hinted"
        wholes = iter([] if is_scaled else self.face.hinted(texts, unit, is_smooth, self.features))
        for word in words:
            if isinstance(word, str) and (whole := next(wholes, None)):
                yield [whole]
                continue
            glyphs = self._letters(word) if isinstance(word, str) else [word]
            yield glyphs if is_scaled else [glyph.scaled(unit / CAP_HEIGHT) for glyph in glyphs]

    def _letters(self, word: str) -> list[Glyph]:
        glyphs = [glyph for glyph in map(self.face.glyph, word) if glyph]
        if self.stacked:
            return [*map(_turned, glyphs)]
        return [glyphs[0].scaled(self.initial), *glyphs[1:]] if self.initial != 1 else glyphs


def stack(lines: Sequence[Block], gap: float, align: float) -> Block:
    """Lines one below another, `gap` pixels apart; `align` is 0 for left and 0.5 for centred."""
    if len(lines) == 1:
        return lines[0]
    width = max(line.ink.shape[1] for line in lines)
    step = max(round(gap), -_BORDER)
    ink = np.zeros((sum(len(line.ink) + step for line in lines) - step, width), np.uint8)
    boxes, y, baseline = [], 0, 0.0
    for line in lines:
        if line.texts and not baseline:
            baseline = y + line.baseline
        x = round(align * (width - line.ink.shape[1]))
        _stamp(ink, line.ink, x, y)
        boxes.append(line.boxes + np.array([x, y, x, y]))
        y += len(line.ink) + step
    texts = [text for line in lines for text in line.texts]
    return Block(ink, np.concatenate(boxes), texts, baseline)


def _stamp(ink: np.ndarray, bitmap: np.ndarray, x: int, y: int) -> None:
    window = ink[y : y + bitmap.shape[0], x : x + bitmap.shape[1]]
    np.maximum(window, bitmap, out=window)


def _bounds(placed: list[_Placed], unit: float) -> tuple[int, int, int, int]:
    """The ink's box, stretched to cover small letters so that a dash or a dot has some height."""
    lefts, tops, rights, bottoms = zip(
        *[(x, y, x + bitmap.shape[1], y + bitmap.shape[0]) for bitmap, x, y in placed], strict=True
    )
    return min(lefts), min(*tops, -round(0.6 * unit)), max(rights), max(*bottoms, 0)


def _turned(glyph: Glyph) -> Glyph:
    bitmap = np.rot90(glyph.bitmap)
    return Glyph(bitmap, 0, -(CAP_HEIGHT + len(bitmap)) // 2, bitmap.shape[1] + 0.25 * CAP_HEIGHT)


def _dotted(rng: Rng, block: Block) -> Block:
    """The block with a round or square dot for each of its pixels."""
    offsets = np.abs(np.indices((_DOT_PITCH,) * 2) - (_DOT_PITCH - 1) / 2)
    distances = np.linalg.norm(offsets, rng.choice((2, 2, np.inf)), axis=0)
    dot = (_DOT_PITCH * rng.uniform(0.27, 0.55) + 0.5 - distances).clip(0, 1)
    ink = np.kron(block.ink, dot).astype(np.uint8)
    return Block(ink, block.boxes * _DOT_PITCH, block.texts, block.baseline * _DOT_PITCH)
