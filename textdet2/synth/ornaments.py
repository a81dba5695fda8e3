"""What stands among words and is not text: icons, rules, tick boxes, leaders and bar codes."""

import cv2
import numpy as np

from textdet2.synth.face import CAP_HEIGHT, Face, Glyph
from textdet2.synth.fonts import FontCache
from textdet2.synth.rng import Rng


def any_ornament(rng: Rng, fonts: FontCache, face: Face) -> Glyph:
    """One that suits a line of this face."""
    kind = rng.weighted({"icon": 5, "box": 1, "rule": 2, "bars": 3, "leader": 3})
    if kind == "leader":
        return leader(rng, face, rng.uniform(2, 5))
    if kind in ("rule", "bars"):
        return _upright_rules(rng, 1 if kind == "rule" else rng.randint(2, 3))
    return icon(rng, fonts) if kind == "icon" else _tick_box(rng)


def icon(rng: Rng, fonts: FontCache) -> Glyph:
    """One from an icon font, or a tick box if there is no such font."""
    glyph = fonts.icon(rng)
    if glyph is None:
        return _tick_box(rng)
    height = CAP_HEIGHT * rng.uniform(0.9, 1.7)
    return _centred(glyph.scaled(height / max(glyph.bitmap.shape)).bitmap)


def leader(rng: Rng, face: Face, length: float) -> Glyph:
    """A row of dots, or a line to write on, `length` capital heights long."""
    dot = face.glyph(".")
    width = max(round(length * CAP_HEIGHT), 1)
    if dot is None or rng.chance(0.2):
        return Glyph(np.full((rng.randint(2, 3), width), 255, np.uint8), 0, 3, width)
    pitch = max(round(dot.advance * rng.choice((1, 1, 1.5, 2, 2))), dot.bitmap.shape[1] + 2)
    cell = np.pad(dot.bitmap, ((0, 0), (0, pitch - dot.bitmap.shape[1])))
    row = np.tile(cell, max(width // pitch, 4))
    return Glyph(row, 0, dot.top, row.shape[1] - pitch * rng.uniform(0.3, 1))


def _upright_rules(rng: Rng, count: int) -> Glyph:
    """They are taller than any letter, which tells them from `|`."""
    thickness, height = rng.randint(2, 4), round(CAP_HEIGHT * rng.uniform(2.2, 3))
    row = np.arange((2 * count - 1) * thickness) // thickness % 2 == 0
    bitmap = np.tile(row * rng.randint(90, 255), (height, 1)).astype(np.uint8)
    glyph = _centred(bitmap)
    return (
        glyph._replace(top=round(CAP_HEIGHT * rng.uniform(-0.7, 0)) - height)
        if count > 1
        else glyph
    )


def _tick_box(rng: Rng) -> Glyph:
    side, thickness = round(CAP_HEIGHT * rng.uniform(1, 1.5)), rng.randint(2, 4)
    bitmap = np.pad(np.zeros((side, side), np.uint8), thickness, constant_values=255)
    if rng.chance(0.3):
        tick = side * np.array([(0.25, 0.6), (0.5, 0.85), (0.95, 0.25)])
        cv2.polylines(bitmap, [tick.astype(np.int32)], False, (255,), thickness + 1)
    return _centred(bitmap)


def _centred(bitmap: np.ndarray) -> Glyph:
    return Glyph(bitmap, 0, -(CAP_HEIGHT + len(bitmap)) // 2, bitmap.shape[1])
