"""Cuts a page at the gutters between columns of prose, and nowhere else."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from textdet2.stages.layout.prose import Paragraph, Phrases

# Lengths are in heights of the text.
_CLEARANCE = 0.4  # from a paragraph to where a gutter is sought
_BREAK = 0.8  # a blank across both columns that may part them from a header or a table
_ALIGNED = 0.5
_MAX_HEADING = 3  # phrases
# Spaces line up by chance, above all on a typewriter. A gutter is this wide, or has so many lines.
_WIDE_GUTTER, _LONG_GUTTER = 1.2, 12
# Prose with something else beside it is a column if it has so many lines, and that is so wide.
_MIN_LONE_LINES, _MIN_LONE_WIDTH = 9, 0.5
# Paragraphs are a table's cells if this many, and this share, start level with another cell.
_MIN_CELLS, _CELL_SHARE, _MAX_CELL_LINES = 3, 0.8, 8


class _Gutter(NamedTuple):
    """An upright line that no phrase crosses, and the number of lines of prose beside it."""

    lines: int
    width: float
    x: float
    top: float
    bottom: float

    def is_part_of(self, other: "_Gutter") -> bool:
        """Whether both run through one channel, and this one less far."""
        is_near = abs(self.x - other.x) < self.width
        return is_near and other.top <= self.top and self.bottom <= other.bottom


class _Region:
    """Some of a page's phrases."""

    def __init__(self, phrases: Phrases, paragraphs: np.ndarray, members: np.ndarray) -> None:
        """`paragraphs` has the number of each phrase's paragraph, or -1."""
        self._page, self.members = (phrases, paragraphs), members
        self.left, self.top, self.right, self.bottom = phrases.boxes[members].T
        self.levels, self.heights = (self.top + self.bottom) / 2, phrases.heights[members]
        self.paragraphs = paragraphs[members]
        self.is_prose = self.paragraphs >= 0

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, chosen: np.ndarray) -> "_Region":
        return _Region(*self._page, self.members[chosen])

    @property
    def width(self) -> float:
        return float(self.right.max() - self.left.min())

    @property
    def height(self) -> float:
        """Of its text."""
        return float(np.median(self.heights))

    def between(self, top: float, bottom: float) -> "_Region":
        return self[(top <= self.levels) & (self.levels < bottom)]

    def sides(self, x: float) -> tuple["_Region", "_Region"]:
        return self[self.left < x], self[self.left >= x]

    def breaks(self, height: float) -> np.ndarray:
        """(N, 2): the top and bottom of each blank that parts text of this height."""
        order = np.argsort(self.top)
        tops, bottoms = np.maximum.accumulate(self.bottom[order])[:-1], self.top[order][1:]
        return np.stack([tops, bottoms], axis=1)[bottoms - tops > _BREAK * height]

    def openings(self) -> np.ndarray:
        """The levels at which paragraphs start."""
        prose = self[self.is_prose]
        order = np.argsort(prose.levels)
        return prose.levels[order][np.unique(prose.paragraphs[order], return_index=True)[1]]

    def cell_starts(self) -> np.ndarray:
        """Those, and the levels of the phrases that have a blank or nothing above them."""
        tops = np.append(self.top.min(), self.breaks(self.height)[:, 1])
        return np.append(self.openings(), self.levels[np.isin(self.top, tops)])


def split_columns(phrases: Phrases, paragraphs: Sequence[Paragraph]) -> Iterator[np.ndarray]:
    """The phrases of each region that is to be read in rows, in reading order."""
    numbers = np.full(len(phrases.members), -1)
    for number, paragraph in enumerate(paragraphs):
        numbers[paragraph.lines] = number
    pending = [_Region(phrases, numbers, np.arange(len(numbers)))]
    while pending:
        region = pending.pop()
        if parts := _split(region):
            pending += filter(len, reversed(parts))
        else:
            yield region.members


def _split(region: _Region) -> list[_Region]:
    """What is above the longest gutter, left of it, right of it and below it."""
    refused: list[_Gutter] = []
    for gutter in sorted(_find_gutters(region), reverse=True):
        if any(gutter.is_part_of(longer) for longer in refused):
            continue
        *_, x, top, bottom = gutter
        top, bottom = _trim(region.between(top, bottom), x, top, bottom)
        sides = region.between(top, bottom).sides(x)
        if _are_columns(*sides):
            return [region.between(-np.inf, top), *sides, region.between(bottom, np.inf)]
        refused.append(gutter)
    return []


def _find_gutters(region: _Region) -> Iterator[_Gutter]:
    prose = region[region.is_prose]
    if not len(prose):
        return
    step = _CLEARANCE * prose.height
    owners = np.unique(prose.paragraphs, return_inverse=True)[1]
    left, right = np.full((2, owners.max() + 1), [[np.inf], [-np.inf]])
    np.minimum.at(left, owners, prose.left)
    np.maximum.at(right, owners, prose.right)
    places = np.concatenate([left - step, right + step])
    for x in places[np.unique(places // (step / 2), return_index=True)[1]].tolist():
        crosses = (region.left < x) & (x < region.right)
        tops = np.append(-np.inf, np.sort(region.bottom[crosses]))
        bottoms = np.append(np.sort(region.top[crosses]), np.inf)
        stretches = np.searchsorted(tops, prose.levels, "right") - 1
        counts = np.bincount(stretches[prose.levels < bottoms[stretches]])
        for i in np.flatnonzero(counts).tolist():
            before, after = region.between(tops[i], bottoms[i]).sides(x)
            if len(before) and len(after):
                width = after.left.min() - before.right.max()
                if counts[i] >= _LONG_GUTTER or width > _WIDE_GUTTER * prose.height:
                    yield _Gutter(counts[i], width, x, tops[i], bottoms[i])


def _trim(region: _Region, x: float, top: float, bottom: float) -> tuple[float, float]:
    """Leaves out what a gutter only happens to pass through, such as a running head or a table."""
    prose = region[region.is_prose]
    breaks = region.breaks(prose.height).mean(1).tolist()
    above = [top, *(y for y in breaks if y < prose.levels.min())]
    if len(above) > 1 and _are_headings(region.between(*above[-2:]), prose, x):
        above.pop()
    for y in (y for y in breaks if y > prose.levels.max()):
        rest = region.between(y, bottom)
        if np.ptp(rest.levels) < prose.height or all(map(len, rest.sides(x))):
            return above[-1], y
    return above[-1], bottom


def _are_headings(strip: _Region, prose: _Region, x: float) -> bool:
    """Whether each side is a few phrases that start where its prose does, or are centred on it."""
    for head, body in zip(strip.sides(x), prose.sides(x), strict=True):
        if len(head) > _MAX_HEADING:
            return False
        if len(head) and len(body):
            indent = head.left.min() - body.left.min()
            offset = min(abs(indent), abs(indent + (head.width - body.width) / 2))
            if offset > 2 * _ALIGNED * body.height:
                return False
    return True


def _are_columns(*sides: _Region) -> bool:
    other, main = sorted(sides, key=lambda side: side.is_prose.sum())
    prose = main[main.is_prose]
    if not len(other):
        return False
    if not other.is_prose.any() and (
        len(prose) < _MIN_LONE_LINES or other.width < _MIN_LONE_WIDTH * prose.width
    ):
        return False
    openings = prose.openings()
    if len(openings) < _MIN_CELLS or len(prose) > _MAX_CELL_LINES * len(openings):
        return True
    offsets = np.abs(openings[:, None] - other.cell_starts()).min(1)
    return bool((offsets < _ALIGNED * prose.height).mean() < _CELL_SHARE)
