"""Strings Chinese and Japanese characters into upright columns and arcs.

The detector often outlines such characters singly, and a square does not show which way its line
runs. Its nearest neighbours do, and a reading confirms it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from textdet2.geometry.arcs import Arc
from textdet2.geometry.points import centre_line, word_size
from textdet2.stages.lines import Line
from textdet2.stages.orient import Read
from textdet2.stages.rectify import Shape
from textdet2.stages.words import ReadLine
from textdet2.text.script import is_square

# Lengths are in heights of the text.
_LONG = 1.5  # An outline of this length has a direction of its own.
_MAX_PITCH, _COLUMN_PITCH = 1.8, 1.35  # from centre to centre. A table's rows are further apart.
_MAX_HEIGHT_RATIO = 1.6
_MIN_COSINE = 0.7
_TOLERANCE, _ON_ARC = 0.2, 0.45
_MIN_ARC, _MIN_BEND = 3.5, 0.5  # the length of a curve, and the radians through which it turns
_ARC_REACH = 4.0  # how far a curve is followed past its outlines, for characters that were missed
_HALF_CHARACTER = 0.55
_LEVEL = np.cos(np.radians(30))
_SURE, _LEGIBLE, _SQUARE_SHARE, _FIRST_LEAD = 0.97, 0.8, 0.6, 0.05
_DECIDED = 8.0  # a logit


@dataclass(frozen=True)
class _Beads:
    """A page's outlines, as x + iy.

    Attributes:
        spines: (N, K) from the centre of each one's first character to that of its last.
        outwards: (N, 2) the direction in which each leaves those two; 0 for one character.
    """

    outlines: list[np.ndarray]
    spines: np.ndarray
    outwards: np.ndarray
    heights: np.ndarray


@dataclass(frozen=True)
class _String:
    """Outlines along an arc: the places that they span, and those between which it is free."""

    members: np.ndarray
    arc: Arc
    height: float
    span: tuple[float, float]
    room: tuple[float, float]

    @property
    def is_curved(self) -> bool:
        length = self.span[1] - self.span[0]
        return length > max(_MIN_BEND * self.arc.radius, _MIN_ARC * self.height)

    @property
    def sense(self) -> int:
        """1 if clockwise is rightwards or downwards, and else -1."""
        start, end = self.arc.at(np.array(self.span))
        return 1 if (end - start).real + 0.5 * (end - start).imag > 0 else -1


def string_characters(
    read: Read,
    upright: bool,
    image: np.ndarray,
    polygons: Sequence[np.ndarray],
    shapes: Sequence[Shape],
) -> list[Shape]:
    """The shapes, with those of each column or arc laid end to end along it."""
    shapes = list(shapes)
    if not shapes:
        return shapes
    beads, k = _beads(polygons, shapes), len(shapes[0].points) // 2
    is_free = np.ones(len(shapes), bool)
    for seed in sorted(_seeds(beads), key=lambda seed: -np.ptp(beads.spines[seed].imag)):
        string = _grow(beads, seed[is_free[seed]], is_free)
        if string is None or (found := _probe(image, string, k, read, upright)) is None:
            continue
        span, sense = found
        is_free[string.members] = False
        # A column starts out as reading downwards, so that it has a vote on the page's turn.
        given = sense if string.is_curved else string.sense
        logit = -_DECIDED * given * sense
        pieces = string.arc.bands(*span, string.height, len(string.members), k)[:, ::given]
        for i, points in zip(string.members.tolist(), pieces, strict=True):
            shapes[i] = Shape(points, points, logit, -np.inf, not string.is_curved)
    return shapes


def _beads(polygons: Sequence[np.ndarray], shapes: Sequence[Shape]) -> _Beads:
    both = np.array([(shape.points, shape.across) for shape in shapes])
    points = both[np.arange(len(both)), word_size(both)[0].argmax(1)]
    (lengths, heights), spines = word_size(points), centre_line(points) @ np.array([1, 1j])
    outwards = np.exp(1j * np.angle(spines[:, [0, -1]] - spines[:, [1, -2]]))
    for i, polygon in enumerate(polygons):
        if lengths[i] > _LONG * heights[i]:
            inset, steps = heights[i] / lengths[i] / 2, np.linspace(0, 1, spines.shape[1])
            spines[i] = np.interp(inset + (1 - 2 * inset) * steps, steps, spines[i])
        else:
            centre, sides, _ = cv2.minAreaRect(np.ascontiguousarray(polygon, np.float32))
            spines[i], outwards[i], heights[i] = complex(*centre), 0, max(sides)
    outlines = [polygon @ np.array([1, 1j]) for polygon in polygons]
    return _Beads(outlines, spines, outwards, np.maximum(heights, 1))


def _seeds(beads: _Beads) -> Iterator[np.ndarray]:
    """Groups outlines, nearest first, as far as each group makes no sharp turn."""
    ends, heights = beads.spines[:, [0, -1]].ravel(), beads.heights.repeat(2)
    points = shapely.points(ends.real, ends.imag)
    a, b = shapely.STRtree(points).query(points, "dwithin", _MAX_PITCH * heights)
    is_alike = np.abs(np.log(heights[a] / heights[b])) < np.log(_MAX_HEIGHT_RATIO)
    pairs = np.stack([a, b], axis=1)[is_alike & (a // 2 != b // 2)]
    pitches = np.abs(np.diff(ends[pairs]))[:, 0] / heights[pairs].mean(1)
    outwards, is_open = beads.outwards.flatten(), np.ones(len(ends), bool)
    groups = {i: [i] for i in range(len(beads.heights))}
    for pair in pairs[np.argsort(pitches, kind="stable")]:
        first, second = (groups[i] for i in (pair // 2).tolist())
        if first is second or not is_open[pair].all():
            continue
        steps = np.exp(1j * np.angle(ends[pair[::-1]] - ends[pair]))
        if ((outwards[pair] == 0) | ((steps * outwards[pair].conj()).real > _MIN_COSINE)).all():
            is_open[pair] = False
            outwards[pair ^ 1] -= steps * (outwards[pair ^ 1] == 0)
            first += second
            groups |= dict.fromkeys(second, first)
    return (np.array(group) for i, group in groups.items() if group[0] == i)


def _grow(beads: _Beads, members: np.ndarray, is_free: np.ndarray) -> _String | None:
    """A seed with the other outlines that lie on its way. A level row needs no stringing."""
    points = np.unique(beads.spines[members])
    if len(points) < 2:
        return None
    if np.ptp(points.imag) < beads.heights[members].max() / 2:
        return None
    while True:
        height = float(np.median(beads.heights[members]))
        arc = Arc.fit(np.unique(beads.spines[members]), _TOLERANCE * height)
        places, offsets = arc.locate(beads.spines)
        first, last = places[members].min() - height / 2, places[members].max() + height / 2
        string = _String(members, arc, height, (first, last), (first, last))
        reach = _ARC_REACH * height * string.is_curved
        gaps = np.maximum(first - places.max(1), places.min(1) - last)
        joins = is_free & (np.abs(offsets).max(1) < _ON_ARC * height)
        joins &= beads.heights < _MAX_HEIGHT_RATIO * height
        joins &= gaps < reach * (_MAX_HEIGHT_RATIO * beads.heights > height)
        joins[members] = False
        if not joins.any():
            break
        members = np.append(members, np.flatnonzero(joins))
    if not string.is_curved and not _is_column(string, places[members]):
        return None
    is_obstacle = np.abs(offsets) < (height + beads.heights[:, None]) / 2
    is_obstacle[members] = False
    others = places[is_obstacle]
    reach = min(reach, np.pi * arc.radius - (last - first) / 2)
    room = (
        min(others[others < first].max(initial=first - reach - height) + height, first),
        max(others[others > last].min(initial=last + reach + height) - height, last),
    )
    members = members[np.argsort(places[members].mean(1))]
    height = float(np.median([np.ptp(arc.locate(beads.outlines[i])[1]) for i in members]))
    return _String(members, arc, max(height, string.height), string.span, room)


def _is_column(string: _String, places: np.ndarray) -> bool:
    start, end = string.arc.at(np.array(string.span))
    pitches = np.sort(places.min(1))[1:] - np.sort(places.max(1))[:-1]
    is_close = not len(pitches) or np.median(pitches) < _COLUMN_PITCH * string.height
    return bool(is_close and abs((end - start).real) < _LEVEL * abs(end - start))


def _probe(
    image: np.ndarray, string: _String, k: int, read: Read, upright: bool
) -> tuple[tuple[float, float], int] | None:
    """The span of a string's text and the sense in which it runs, if it is Chinese or Japanese."""
    pieces = string.arc.bands(*string.room, string.height, 6 if string.is_curved else 1, k)
    line, sense = Line(image, pieces, range(len(pieces)), (0.1, 0.1)), string.sense
    (best,) = read([line if sense > 0 else line.reversed()])
    if not upright and _merit(best, string) < _SURE:
        (rival,) = read([best.line.reversed()])
        if _merit(rival, string) > _merit(best, string) + _FIRST_LEAD:
            best, sense = rival, -sense
    if _merit(best, string) < _LEGIBLE:
        return None
    pairs = (pair for r in best.readings for pair in zip(r.text, r.columns, strict=False))
    ink = best.positions([column for c, column in pairs if c.isalnum()] or [0])[[0, -1]]
    first, last = np.interp(ink, (0, best.line.size[0]), string.room[::sense])[::sense]
    margin = _HALF_CHARACTER * string.height
    start, end = np.clip([first - margin, last + margin], *string.room)
    return (min(start, string.span[0]), max(end, string.span[1])), sense


def _merit(read: ReadLine, string: _String) -> float:
    """The quality of a reading, or less if it is of another script or passes over characters."""
    expected = (string.span[1] - string.span[0]) / string.height
    return read.quality * min(sum(map(is_square, read.text)) / (_SQUARE_SHARE * expected), 1)
