"""Enlarges the lines whose text goes on outside what was read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from textdet2.geometry.bands import slice_band
from textdet2.geometry.crops import crop_word
from textdet2.geometry.links import chain, find_links
from textdet2.stages.lines import Line, room_beside, with_margins
from textdet2.stages.words import ReadLine

# Lengths are in heights of the line.
_REACH = 2.0  # added where text runs on; a longer margin is doubled
_OUTSIDE = 0.1
# A mark, a dot and a letter this near the end of the crop may not be the last. A dot before a
# line is looked into if it has ink before it: the end of a leader must not become a decimal point.
_MARK_EDGE, _DOT_EDGES, _LETTER_EDGE = 0.4, (1.2, 0.55), 0.85
_LEADER_DOT = (1.6, 0.25)  # how far before one dot of a leader the next may be
_UNDERSCORE_DEPTH = 0.2
_DESCENDERS = frozenset("gjpqy_()[]{}@")
_MIN_CONTRAST = 60
_MAX_HEIGHT_RATIO = 1.4  # Joined to a taller line, or to an outline of two rows, text is illegible.


def extend_lines(reads: Sequence[ReadLine], words: np.ndarray) -> list[ReadLine | Line]:
    """A page's readings, with a larger line in place of each that must be read again.

    Args:
        words: (N, 2K, 2) all the page's words, at which a line stops or joins another.
    """
    reach = np.array([np.maximum(read.line.margins, _REACH) * _runs_on(read) for read in reads])
    reach = reach.reshape(-1, 2)
    result: list[ReadLine | Line] = []
    for run in _meeting([read.line for read in reads], reach):
        if len(run) > 1:
            result.append(_join([reads[i].line for i in run]))
            continue
        read, line = reads[run[0]], reads[run[0]].line
        if reach[run[0]].any():
            wanted = line.margins + reach[run[0]]
            margins = np.minimum(wanted, room_beside([line], words, wanted.max())[0])
            line = with_margins(line, margins) if margins.sum() > sum(line.margins) + 0.1 else line
        if not (line.depth or line.is_sign) and _hides_underscore(read):
            line = replace(line, depth=_UNDERSCORE_DEPTH)
        result.append(read if line is read.line else line)
    return result


def _runs_on(read: ReadLine) -> np.ndarray:
    """Whether the text may go on before what was read, and after it."""
    if not read.readings:
        return np.zeros(2, bool)
    first, last = read.readings[0], read.readings[-1]
    ends, (length, height) = read.positions([first.columns[0], last.columns[-1]]), read.line.size
    edges = [
        dot_edge if character == "." else _LETTER_EDGE if character.isalnum() else _MARK_EDGE
        for character, dot_edge in zip((first.text[0], last.text[-1]), _DOT_EDGES, strict=True)
    ]
    is_outside = np.array([-ends[0], ends[1] - length]) > _OUTSIDE * height
    if first.text[0] == ".":
        is_outside[0] = _has_ink(read.line, *(ends[0] - height * np.array(_LEADER_DOT)))
    return is_outside & (np.abs(ends - read.line.extent) < np.multiply(edges, height))


def _has_ink(line: Line, start: float, end: float) -> bool:
    """Whether a stretch of a line's band, in pixels along it, is other than plain."""
    pixels = crop_word(line.image, slice_band(line.band, start, end, 2), 16, 24)
    return bool(np.ptp(pixels[..., 1]) > _MIN_CONTRAST / 2)


def _meeting(lines: Sequence[Line], reach: np.ndarray) -> list[list[int]]:
    """Chains the lines that would run into one another, and so read some letters twice."""
    if not reach.any():
        return chain(len(lines), [])
    margins = reach + [line.margins for line in lines]
    bands = np.stack([slice_band(line.band, 0, line.size[0], 4) for line in lines])
    pairs, gaps = find_links(bands, 2 * margins.max())
    first, second = pairs.T
    meets = (reach[first, 1] + reach[second, 0] > 0) & (
        gaps < margins[first, 1] + margins[second, 0]
    )
    heights = np.array([line.size[1] for line in lines])[pairs]
    is_alike = heights.max(1) < _MAX_HEIGHT_RATIO * heights.min(1)
    return chain(len(lines), pairs[meets & is_alike].tolist())


def _join(lines: Sequence[Line]) -> Line:
    words, members = np.concatenate([x.words for x in lines]), [i for x in lines for i in x.members]
    margins = lines[0].margins[0], lines[-1].margins[1]
    return Line(lines[0].image, words, members, margins, is_sign=all(x.is_sign for x in lines))


def _hides_underscore(read: ReadLine) -> bool:
    """Whether there is ink just below a space, in a straight line that has no descender."""
    line = read.line
    if len(read.readings) < 2 or len(line.band) > 4 or not _DESCENDERS.isdisjoint(read.text):
        return False
    ink = read.positions([(r.columns[0], r.columns[-1]) for r in read.readings])
    # A rule would lie under the first word's middle too.
    along = np.append(ink[0].mean(), (ink[:-1, 1] + ink[1:, 0]) / 2) / line.size[0]
    down = np.append(0.5, 1 + np.linspace(-0.05, _UNDERSCORE_DEPTH - 0.02, 8))
    origin, right, below, _ = line.band
    points = origin + along[:, None, None] * (right - origin) + down[:, None] * (below - origin)
    x, y = points.astype(int).clip(0, np.subtract(line.image.shape[1::-1], 1)).T
    grey = line.image[y, x, 1].astype(int)
    is_ink = np.abs(grey[1:] - np.median(grey[0, 1:])) > _MIN_CONTRAST
    return bool((is_ink[:, 1:] & ~is_ink[:, :1]).any())
