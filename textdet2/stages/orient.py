"""Decides from readings which way each line runs, and each page. Upright wins a doubt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from textdet2.stages.extend import extend_lines
from textdet2.stages.lines import Line, room_beside, with_margins
from textdet2.stages.rectify import Shape
from textdet2.stages.words import ReadLine
from textdet2.text.script import is_unknown

Read = Callable[[Sequence[Line]], list[ReadLine]]

_SURE = 0.9  # A line of this quality is not read again, unless it runs across the page.
_PLAUSIBLE = -6.0  # the rectifier's least logit for a turn that is worth reading
_UPRIGHT_LEAD = 0.2  # in quality: how much better a line must read to be turned against its page
_DOWNWARD_LEAD = 0.05  # and to run up the page, as stacked letters never do
_COVERAGE = 0.3
_LOGIT_WEIGHT = 0.02
_LEGIBLE_NUMBER = 0.5
_TURNED_SHARE = 0.7  # of a page's letters, which must read better upside down to turn it
_WORD = 4  # So many letters do not read well by chance.
_MAX_EXTENSIONS = 3


@dataclass(eq=False)
class PageLines:
    """One image's shapes, the direction that its page seems to have, and its lines as last read."""

    shapes: Sequence[Shape]
    direction: np.ndarray
    lines: list[Line]
    best: list[ReadLine] = field(default_factory=list)

    @cached_property
    def words(self) -> np.ndarray:
        return np.array([shape.points for shape in self.shapes])


def read_oriented(pages: Sequence[PageLines], read: Read, upright: bool, lengthen: bool) -> None:
    """Fills in each page's `best`. Every step reads the lines of all the pages at once.

    Args:
        lengthen: read further where a line's text runs on past its outlines.
    """
    firsts = _read_each(read, [dict(enumerate(page.lines)) for page in pages])
    for page, first in zip(pages, firsts, strict=True):
        page.best = list(first.values())
    if not upright:
        _settle_sense(pages, read)
    _settle_axis(pages, read, upright)
    for _ in range(_MAX_EXTENSIONS if lengthen else 0):
        longer = [extend_lines(page.best, page.words) for page in pages]
        wanted = [{i: x for i, x in enumerate(new) if isinstance(x, Line)} for new in longer]
        for page, new, again in zip(pages, longer, _read_each(read, wanted), strict=True):
            page.best = [x if isinstance(x, ReadLine) else again[i] for i, x in enumerate(new)]
        if not any(wanted):
            break


def _read_each(read: Read, wanted: list[dict[int, Line]]) -> list[dict[int, ReadLine]]:
    results = iter(read([line for lines in wanted for line in lines.values()]))
    return [{i: next(results) for i in lines} for lines in wanted]


def _settle_sense(pages: Sequence[PageLines], read: Read) -> None:
    """Reads doubtful lines upside down, and all the others too where that turns their page."""
    doubtful = [
        {i: first.line.reversed() for i, first in enumerate(page.best) if _is_doubtful(page, first)}
        for page in pages
    ]
    seconds = _read_each(read, doubtful)
    turned = [*map(_is_upside_down, pages, seconds)]
    others = [
        {i: line.reversed() for i, line in enumerate(page.lines) if is_turned and i not in second}
        for page, second, is_turned in zip(pages, seconds, turned, strict=True)
    ]
    for page, second, more, is_turned in zip(
        pages, seconds, _read_each(read, others), turned, strict=True
    ):
        page.direction = -page.direction if is_turned else page.direction
        for i, rival in (second | more).items():
            logit = _reversed_logit(page, rival.line)
            page.best[i] = _better(page.best[i], rival, logit, page.direction)


def _settle_axis(pages: Sequence[PageLines], read: Read, upright: bool) -> None:
    """Reads doubtful lone words along their other axis: a tall box may be a letter or a word."""
    for sense in (1,) if upright else (1, -1):
        rivals = _read_each(read, [_across(page, sense) for page in pages])
        for page, lines in zip(pages, rivals, strict=True):
            for i, rival in lines.items():
                logit = page.shapes[rival.line.members[0]].across_logit
                page.best[i] = _better(page.best[i], rival, logit, page.direction)


def _across(page: PageLines, sense: int) -> dict[int, Line]:
    lines = {
        i: replace(read.line, words=shape.across[None, ::sense])
        for i, read in enumerate(page.best)
        if len(read.line.members) == 1
        and (shape := page.shapes[read.line.members[0]]).across_logit > _PLAUSIBLE
        and (read.quality < _SURE or (len(read.text) == 1 and _is_steep(page, read.line)))
    }
    if not lines:
        return {}
    room = room_beside([*lines.values()], page.words, 1.0)
    return {
        i: with_margins(line, np.minimum(min(line.margins), free))
        for (i, line), free in zip(lines.items(), room, strict=True)
    }


def _is_steep(page: PageLines, line: Line) -> bool:
    return bool(abs(line.direction @ page.direction) < 0.5)


def _reversed_logit(page: PageLines, line: Line) -> float:
    return sum(page.shapes[i].reversed_logit for i in line.members) / len(line.members)


def _is_doubtful(page: PageLines, read: ReadLine) -> bool:
    is_open = read.quality < _SURE or _is_steep(page, read.line)
    return is_open and _reversed_logit(page, read.line) > _PLAUSIBLE


def _is_upside_down(page: PageLines, seconds: dict[int, ReadLine]) -> bool:
    """Only letters vote, since digits often read as well one way as the other."""
    votes = [0, 0]
    for i, first in enumerate(page.best):
        is_turned = i in seconds and seconds[i].quality > first.quality + _UPRIGHT_LEAD
        winner = seconds[i] if is_turned else first
        if winner.quality >= _SURE and not _is_steep(page, first.line):
            votes[is_turned] += sum(map(str.isalpha, winner.text))
    return votes[True] > max(_TURNED_SHARE * sum(votes), 3)


def _better(first: ReadLine, rival: ReadLine, logit: float, page: np.ndarray) -> ReadLine:
    """The likelier of two ways to read a line. `logit` is the rectifier's, for the rival."""
    alignments = [float(read.line.direction @ page) for read in (first, rival)]
    for read, own, other in zip((first, rival), alignments, alignments[::-1], strict=True):
        is_number = any(map(str.isdigit, read.text)) and not any(map(str.isalpha, read.text))
        if is_number and read.quality > _LEGIBLE_NUMBER and own > 0.5 > -0.5 > other:
            return read
    letters = sum(map(str.isalpha, rival.text))
    if is_unknown(first.text) and rival.quality >= _SURE and letters >= _WORD:
        return rival
    # A letter or two can look right by chance, above all if the rest of the line is passed over.
    longest = max(first.length, rival.length, 1)
    merits = [read.quality * (read.length / longest) ** _COVERAGE for read in (first, rival)]
    evidence = (merits[1] - merits[0]) * min(longest / 4, 1)
    lead = _UPRIGHT_LEAD * (alignments[1] - alignments[0]) / 2
    lead += _DOWNWARD_LEAD * (rival.line.direction - first.line.direction) @ (-page[1], page[0]) / 2
    return rival if evidence + lead + _LOGIT_WEIGHT * np.clip(logit, -8, 8) > 0 else first
