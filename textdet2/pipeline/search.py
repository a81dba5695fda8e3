"""Chooses the scales at which to look, from the image and from the text found in it.

A word's *size* is twice its area over its perimeter, which is a little under its height. The
detector is at its best on sizes from about 14 to 90 of its own pixels.
"""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from textdet2.document import Word
from textdet2.geometry.polygons import polygon_nms
from textdet2.pipeline.scan import Window

Scan = Callable[[Window, float, float], list[Word]]  # of a window, a scale and the least score

_FIRST_PIXELS = 672 * 896  # the area of the first look
_MAX_UPSCALE = 2.0
_MAX_ASPECT = 2.5  # a fixed size counts a longer image as this long
_HINT_SCORE = 0.55  # a doubtful word still says where to look closer
_SMALL = 13.0
_LARGE = 96.0
_FEW = 3
_GOOD = 18.0  # the size that a closer look aims at
_MIN_SMALL_SHARE = 0.5
_ZOOMS = (1.4, 3.0)  # the least that is worth a look, and the most that is safe in one step


class _Look(NamedTuple):
    scale: float
    words: list[Word]

    def sizes(self) -> np.ndarray:
        """Of each word, in the detector's pixels."""
        polygons = [word.polygon for word in self.words]
        sizes = [
            2 * cv2.contourArea(p) / max(cv2.arcLength(p, closed=True), 1e-6) for p in polygons
        ]
        return self.scale * np.array(sizes)

    def is_sure(self, min_score: float) -> np.ndarray:
        return np.array([word.score for word in self.words], float) >= min_score


def search(scan: Scan, image_size: tuple[int, int], size: int, min_score: float) -> list[Word]:
    """The words of an image of (height, width): at a short side of `size`, or, for 0, at any."""
    height, width = image_size
    whole = (0, 0, width, height)
    if size:
        return scan(whole, size / max(min(image_size), max(image_size) / _MAX_ASPECT), min_score)

    def look(window: Window, scale: float) -> _Look:
        return _Look(scale, scan(window, scale, min(_HINT_SCORE, min_score)))

    first = look(whole, min(float(np.sqrt(_FIRST_PIXELS / (height * width))), _MAX_UPSCALE))
    looks = [first]
    while closer := _closer(looks, whole, min_score):
        looks.append(look(*closer))
    wider = first
    # Letters far too large for the detector show as nothing, or as a few stray strokes.
    while wider.is_sure(min_score).sum() < _FEW or wider.sizes().max() > _LARGE:
        if wider.scale * min(image_size) < _LARGE:
            break
        looks.append(wider := look(whole, wider.scale / _ZOOMS[1]))
    return _merge(looks, min_score)


def _closer(looks: list[_Look], whole: Window, min_score: float) -> tuple[Window, float] | None:
    """The window and scale of the next look, if the last one leaves small text unresolved."""
    last = looks[-1]
    sizes = last.sizes()
    is_small = sizes < _SMALL
    if not any(look.is_sure(min_score).any() for look in looks):
        window, scale = whole, min(last.scale * _ZOOMS[1], 1.0)
    elif is_small.any() and is_small.mean() >= _MIN_SMALL_SHARE:
        zoom = float(np.clip(_GOOD / np.median(sizes[is_small]), *_ZOOMS))
        scale = min(last.scale * zoom, _MAX_UPSCALE)
        window = _surroundings(
            [word for word, small in zip(last.words, is_small, strict=True) if small],
            last.scale,
            whole,
        )
    else:
        return None
    return (window, scale) if scale >= _ZOOMS[0] * last.scale else None


def _surroundings(words: list[Word], scale: float, whole: Window) -> Window:
    """A window around some words, wide enough for neighbours that were too small to be seen."""
    points = np.concatenate([word.polygon for word in words])
    margin = 8 * _SMALL / scale
    corners = np.concatenate([points.min(0) - margin, points.max(0) + margin])
    left, top, right, bottom = corners.clip(0, whole[2:] * 2).astype(int).tolist()
    return left, top, right, bottom


def _merge(looks: list[_Look], min_score: float) -> list[Word]:
    """Where looks disagree, trusts the one that saw the word at the better size."""
    words, trust = [], []
    for look in looks:
        sizes = np.maximum(look.sizes(), 1e-3)
        misfit = np.maximum(np.log(_GOOD / sizes), np.log(2 * sizes / _LARGE)).clip(0)
        for i in np.flatnonzero(look.is_sure(min_score)):
            words.append(look.words[i])
            trust.append(look.words[i].score - 0.3 * misfit[i])
    if len(looks) == 1:
        return words
    kept = polygon_nms([word.polygon for word in words], np.array(trust), 0.5, of_smaller=True)
    return [words[i] for i in kept]
