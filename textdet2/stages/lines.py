"""Links words into the lines that are read at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, groupby

import numpy as np

from textdet2.geometry.bands import fit_band, locate, rectangle_along, room_at_ends, slice_band
from textdet2.geometry.links import chain, find_links
from textdet2.geometry.points import centre_line, heighten, unit, word_size
from textdet2.stages.rectify import Shape

# Lengths are in heights of the line.
_SIDE_MARGIN = 0.02
_MAX_ASPECT = 100  # A longer line is read in parts.
_MARK_ASPECT = 2.0
_TOWERING = 1.5  # A word this much taller than its line's small words would squeeze them,
_DWARFED = 0.6  # and a last word this much lower would be squeezed itself.
_SMALL_SHARE = 0.3  # of a line's length: the words that count as its small ones
_PUNCTUATION = 0.3  # how far a mark may reach out of its word's outline
_SIGN_MARGIN = 0.3  # A sign has more beside it that looks like a letter than print has.
# Its words must also be nearer, and more alike in height, to be read together.
_SIGN_GAP, _SIGN_HEIGHT_RATIO = 1.0, 1.3


@dataclass(frozen=True, eq=False)
class Line:
    """Words in a row, taken to read one way.

    Attributes:
        words: (N, 2K, 2) boundary points, in reading order.
        members: the index of each word among its page's outlines.
        margins: how far before and after the words it is read.
        depth: and how far below them.
        is_sign: none of them stands on a plain ground.
    """

    image: np.ndarray
    words: np.ndarray
    members: Sequence[int]
    margins: tuple[float, float]
    depth: float = 0.0
    is_sign: bool = False

    @cached_property
    def band(self) -> np.ndarray:
        return fit_band(self.words)

    @cached_property
    def size(self) -> tuple[float, float]:
        """The length and height of the band."""
        length, height = word_size(self.band)
        return float(length), max(float(height), 1e-3)

    @property
    def direction(self) -> np.ndarray:
        spine = centre_line(self.band)
        return unit(spine[-1] - spine[0])

    @cached_property
    def spans(self) -> np.ndarray:
        """(N, 2): how far along the band, in pixels, each word starts and ends."""
        if len(self.words) == 1:
            return np.array([[0, self.size[0]]])
        return locate(self.band, centre_line(self.words)[:, [0, -1]])

    @property
    def extent(self) -> tuple[float, float]:
        """Likewise for all that is read."""
        (length, height), (before, after) = self.size, np.add(self.margins, _SIDE_MARGIN)
        return -before * height, length + after * height

    def positions(self, columns: object, count: int) -> np.ndarray:
        """Likewise for some of the `count` columns in which it is read."""
        start, end = self.extent
        return start + (np.asarray(columns) + 0.5) * ((end - start) / count)

    def region(self) -> np.ndarray:
        """The band that the recognizer is shown."""
        k = len(self.band) // 2
        band = heighten(slice_band(self.band, *self.extent, k), _SIDE_MARGIN)
        band[k:] += self.depth * (band[k:] - band[:k])
        return band

    def reversed(self) -> "Line":
        """The line, if it is upside down."""
        words, members = self.words[::-1, ::-1], self.members[::-1]
        return Line(self.image, words, members, self.margins[::-1], is_sign=self.is_sign)


def link_lines(
    image: np.ndarray, shapes: Sequence[Shape], max_gap: float, end_margin: float
) -> list[Line]:
    """The lines of a page. With a `max_gap` of 0, each word is a line."""
    if not shapes:
        return []
    points = np.stack([shape.points for shape in shapes])
    if not max_gap:
        return [Line(image, word[None], [i], (end_margin,) * 2) for i, word in enumerate(points)]
    (lengths, heights), is_plain = word_size(points), np.array([s.is_plain for s in shapes])
    pairs, gaps = find_links(points, max_gap)
    is_alike = heights[pairs].max(1) < _SIGN_HEIGHT_RATIO * heights[pairs].min(1)
    is_kept = is_plain[pairs].any(1) | (is_alike & (gaps < _SIGN_GAP))
    chains = chain(len(points), compress(pairs.tolist(), is_kept))
    even = (run for whole in chains for run in _split_by_size(whole, lengths, heights))
    runs = [run for whole in even for run in _shorten(whole, lengths, heights)]
    is_short = lengths < _MARK_ASPECT * heights
    for run in runs:
        _square_marks(points, run, is_plain, is_short)
    lines = [Line(image, points[r], r, (0, 0), is_sign=not is_plain[r].any()) for r in runs]
    room = room_beside(lines, points, end_margin)
    room[[line.is_sign for line in lines]] *= min(_SIGN_MARGIN / max(end_margin, 1e-6), 1)
    firsts = {whole[0] for whole in chains}
    if cut := [i for i, run in enumerate(runs) if run[0] not in firsts]:
        # The gap at a cut may hold a sign that has no outline.
        whole_gaps = room_beside([lines[i] for i in cut], points, max_gap)[:, 0]
        room[cut, 0] = np.maximum(room[cut, 0], whole_gaps - _PUNCTUATION)
    return [with_margins(line, margins) for line, margins in zip(lines, room, strict=True)]


def _square_marks(
    points: np.ndarray, run: list[int], is_plain: np.ndarray, is_short: np.ndarray
) -> None:
    """In print, lays short words along their line: a mark such as `=` has no axis of its own."""
    plain = [i for i in run if is_plain[i]]
    if len(run) < 2 * len(plain) < 2 * len(run):
        spine, k = centre_line(points[plain[0]]), points.shape[1] // 2
        for i in (i for i in run if is_short[i] and not is_plain[i]):
            band = rectangle_along(points[i], unit(spine[-1] - spine[0]))
            points[i] = slice_band(band, 0, float(word_size(band)[0]), k)


def room_beside(lines: Sequence[Line], words: np.ndarray, limit: float) -> np.ndarray:
    """How far, up to `limit`, each end of each line is from the page's other (N, 2K, 2) words."""
    k = words.shape[1] // 2
    return room_at_ends([line.band for line in lines], words[:, [0, k - 1, -1, k]], limit)


def with_margins(line: Line, margins: Sequence[float] | np.ndarray) -> Line:
    longer = replace(line, margins=(float(margins[0]), float(margins[1])))
    vars(longer)["band"] = line.band  # It is the same, and dear to fit again.
    return longer


def _split_by_size(run: list[int], lengths: np.ndarray, heights: np.ndarray) -> list[list[int]]:
    """Cuts a row where the size of its type changes."""
    if heights[run].max() <= _TOWERING * heights[run].min():
        return [run]
    weights = np.maximum(lengths[run], 1e-3)
    small = np.quantile(heights[run], _SMALL_SHARE, weights=weights, method="inverted_cdf")
    sizes = {i: int(heights[i] > _TOWERING * small) for i in run}
    if heights[run[-1]] < _DWARFED * small:  # such as a unit, or cents
        sizes[run[-1]] = -1
    return [list(part) for _, part in groupby(run, sizes.get)]


def _shorten(run: list[int], lengths: np.ndarray, heights: np.ndarray) -> list[list[int]]:
    along = np.cumsum(lengths[run] / max(heights[run].max(), 1e-3) + 0.5)
    if (parts := int(along[-1] // _MAX_ASPECT) + 1) == 1:
        return [run]
    cuts = np.searchsorted(along, along[-1] * np.arange(1, parts) / parts)
    return [part.tolist() for part in np.split(run, cuts) if len(part)]
