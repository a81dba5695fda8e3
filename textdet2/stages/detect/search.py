"""Chooses the scales at which to look, from the image and from the text found in it.

A word's *size* is twice its area over its perimeter, which is a little under its height. The
detector is at its best on sizes from about 14 to 90 of its own pixels.
"""

from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from textdet2.geometry.polygons import polygon_nms
from textdet2.geometry.views import View
from textdet2.stages.detect.outlines import Outline
from textdet2.stages.detect.small_print import find_small_print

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

Window = tuple[int, int, int, int]  # left, top, right, bottom


class Look(NamedTuple):
    """A request for the words that score `min_score` in a window of an image, at some scale."""

    image: np.ndarray
    window: Window
    scale: float
    min_score: float

    @property
    def extent(self) -> np.ndarray:
        return np.subtract(self.window[2:], self.window[:2])

    def scaled_size(self, max_pixels: float) -> np.ndarray:
        """The width and height at which to show the window."""
        scale = min(self.scale, float(np.sqrt(max_pixels / self.extent.prod())))
        return np.maximum(self.extent * scale, 1).round().astype(int)

    def view(self, size: np.ndarray, padded: np.ndarray | None = None) -> View:
        left, top, right, bottom = self.window
        return View(self.image[top:bottom, left:right], size, size if padded is None else padded)

    def to_image(self, points: np.ndarray, size: np.ndarray) -> np.ndarray:
        """(..., 2) points of the window at this size, in the image's pixels."""
        return np.ascontiguousarray(points * (self.extent / size) + self.window[:2], np.float32)


# Answers each look with outlines, in the pixels of its whole image.
Detector = Callable[[Sequence[Look]], list[list[Outline]]]


class _Sighting(NamedTuple):
    """What one look found."""

    window: Window
    scale: float
    outlines: list[Outline]

    def sizes(self) -> np.ndarray:
        """Of each word, in the detector's pixels."""
        polygons = [outline.polygon for outline in self.outlines]
        sizes = [
            2 * cv2.contourArea(p) / max(cv2.arcLength(p, closed=True), 1e-6) for p in polygons
        ]
        return self.scale * np.array(sizes)

    def is_sure(self, min_score: float) -> np.ndarray:
        return np.array([outline.score for outline in self.outlines], float) >= min_score


_Plan = Generator[tuple[Window, float], _Sighting]


def search(
    detector: Detector,
    images: Sequence[np.ndarray],
    min_scores: Sequence[float],
    short_side: int = 0,
    long_side: int = 0,
) -> list[list[Outline]]:
    """The words that reach each image's least score.

    They are sought at the short side given, or else at the long one, or else at any scale. The
    images are searched in step, so that each round of looks is one call of the detector.
    """
    plans = [_plan(*pair, short_side, long_side) for pair in zip(images, min_scores, strict=True)]
    wanted = dict(enumerate(map(next, plans)))
    sightings: list[list[_Sighting]] = [[] for _ in images]
    while wanted:
        looks = {i: Look(images[i], *wanted[i], min(_HINT_SCORE, min_scores[i])) for i in wanted}
        for i, outlines in zip(looks, detector(list(looks.values())), strict=True):
            sightings[i].append(_Sighting(*wanted[i], outlines))
            try:
                wanted[i] = plans[i].send(sightings[i][-1])
            except StopIteration:
                del wanted[i]
    return [*map(_merge, sightings, min_scores)]


def _plan(image: np.ndarray, min_score: float, short_side: int, long_side: int) -> _Plan:
    """Yields the window and scale of each look at an image, and is sent what that look found."""
    height, width = image.shape[:2]
    whole, short, long = (0, 0, width, height), min(height, width), max(height, width)
    if short_side or long_side:
        yield whole, short_side / max(short, long / _MAX_ASPECT) if short_side else long_side / long
        return
    first = yield whole, min(float(np.sqrt(_FIRST_PIXELS / (height * width))), _MAX_UPSCALE)
    seen = [first]
    while closer := _closer(seen, whole, min_score):
        seen.append((yield closer))
    for window, height in _unresolved(image, seen, min_score):
        seen.append((yield window, min(_GOOD / height, _MAX_UPSCALE)))
    wider = first
    if first.scale > _ZOOMS[0] and (first.sizes() > _LARGE / 2).any():  # It was enlarged in vain.
        wider = yield whole, first.scale / _ZOOMS[1]
    # Letters far too large for the detector show as nothing, or as a few stray strokes.
    while wider.is_sure(min_score).sum() < _FEW or wider.sizes().max() > _LARGE:
        if wider.scale * short < _LARGE:
            break
        wider = yield whole, wider.scale / _ZOOMS[1]


def _closer(seen: list[_Sighting], whole: Window, min_score: float) -> tuple[Window, float] | None:
    """The window and scale of the next look, if most of the last one's text was small."""
    last = seen[-1]
    sizes = last.sizes()
    is_small = sizes < _SMALL
    if not any(sighting.is_sure(min_score).any() for sighting in seen):
        window, scale = whole, min(last.scale * _ZOOMS[1], 1.0)
    elif is_small.any() and is_small.mean() >= _MIN_SMALL_SHARE:
        zoom = float(np.clip(_GOOD / np.median(sizes[is_small]), *_ZOOMS))
        scale = min(last.scale * zoom, _MAX_UPSCALE)
        points = np.concatenate([last.outlines[i].polygon for i in np.flatnonzero(is_small)])
        margin = 8 * _SMALL / last.scale  # for neighbours that were too small to be seen
        corners = np.concatenate([points.min(0) - margin, points.max(0) + margin])
        window = tuple(corners.clip(0, whole[2:] * 2).astype(int).tolist())
    else:
        return None
    return (window, scale) if scale >= _ZOOMS[0] * last.scale else None


def _unresolved(
    image: np.ndarray, seen: list[_Sighting], min_score: float
) -> list[tuple[Window, float]]:
    """Windows with print that was too small for every look at them, and the size of that print."""
    resolved = [
        sighting.outlines[i].polygon
        for sighting in seen
        for i in np.flatnonzero(sighting.is_sure(min_score) & (sighting.sizes() > 0.75 * _SMALL))
    ]
    return [
        (window, size)
        for window, size in find_small_print(image, seen[0].scale, resolved, _SMALL)
        if min(_GOOD / size, _MAX_UPSCALE) >= _ZOOMS[0] * _closest_scale(seen, window)
    ]


def _closest_scale(seen: list[_Sighting], window: Window) -> float:
    x, y = (window[0] + window[2]) / 2, (window[1] + window[3]) / 2
    return max(scale for (l, t, r, b), scale, _ in seen if l <= x <= r and t <= y <= b)  # noqa: E741


def _merge(seen: list[_Sighting], min_score: float) -> list[Outline]:
    """Where looks disagree, trusts the one that saw the word whole and at the better size."""
    outlines, trust = [], []
    for sighting in seen:
        sizes = np.maximum(sighting.sizes(), 1e-3)
        misfit = np.maximum(np.log(_GOOD / sizes), np.log(2 * sizes / _LARGE)).clip(0)
        for i in np.flatnonzero(sighting.is_sure(min_score)):
            outlines.append(outline := sighting.outlines[i])
            is_cut = sighting.window != seen[0].window and _is_cut(
                outline, sighting, seen[0].window
            )
            trust.append(outline.score - 0.3 * misfit[i] - is_cut)
    if len(seen) == 1:
        return outlines
    polygons = [outline.polygon for outline in outlines]
    return [outlines[i] for i in polygon_nms(polygons, np.array(trust), 0.5, of_smaller=True)]


def _is_cut(outline: Outline, sighting: _Sighting, whole: Window) -> bool:
    """Whether it touches a side of its window that is not a side of the image."""
    bounds = np.concatenate([outline.polygon.min(0), outline.polygon.max(0)])
    touches = np.abs(bounds - sighting.window) * sighting.scale < 4
    return bool((touches & np.not_equal(sighting.window, whole)).any())
