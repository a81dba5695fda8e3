"""Finds paragraphs: lines that end only because the next word would not have fitted."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from textdet2.geometry.links import chain
from textdet2.stages.layout.blocks import find_blanks, split_at
from textdet2.stages.layout.directions import Flow
from textdet2.text.script import is_square, is_unspaced

# Lengths are in heights of the text.
_SPACE, _WIDE_SPACE = 0.4, 1.5  # A gap between these is a space, unless it is part of a channel:
_CHANNEL = 5.0  # one that is blank this far up or down.
_MIN_LINE = 7.0
_PITCH = 0.6, 2.7
_MAX_INDENT, _MIN_INDENT = 3.0, 0.5
_MAX_HEIGHT_RATIO = 1.7
_SLACK = 1.3  # a space, and the raggedness of a margin that few lines reach
_LONGEST_WORD, _LONGEST_UNCASED = 6.0, 1.5
_NEARBY = 4  # lines above and below, which show where the margin is
_MIN_WORDS, _MIN_LINES = 3, 3
_MIN_RUN_ON = 0.25  # the share of a paragraph's lines that must start within a sentence
_PUNCTUATED = re.compile(r"[^\W\d][.,;!?।]|\)[.,]|[，。、；،؟]")


@dataclass(frozen=True, eq=False)
class Phrases:
    """Runs of words with no more than a space between them: a column's line, or a table's cell.

    Attributes:
        members: the words of each.
        boxes, heights: as those of a `Flow`.
    """

    members: list[list[int]]
    boxes: np.ndarray
    heights: np.ndarray

    @property
    def levels(self) -> np.ndarray:
        return (self.boxes[:, 1] + self.boxes[:, 3]) / 2


class Paragraph(NamedTuple):
    """The phrases that are its lines, and whether the first of them is set in or out."""

    lines: list[int]
    is_indented: bool


def find_phrases(flow: Flow) -> Phrases:
    """Chains words, but not across a gutter, which may be no wider than a justified space."""
    pairs, gaps = flow.links
    is_space = gaps < _WIDE_SPACE
    doubtful = np.flatnonzero(is_space & (gaps > _SPACE))
    is_space[doubtful] = ~_follows_channel(flow, pairs[doubtful, 1])
    members = chain(len(flow.words), pairs[is_space].tolist())
    order, starts = np.concatenate(members), np.cumsum([0, *map(len, members[:-1])])
    low = np.minimum.reduceat(flow.boxes[order, :2], starts)
    high = np.maximum.reduceat(flow.boxes[order, 2:], starts)
    heights = np.add.reduceat(flow.heights[order], starts) / [*map(len, members)]
    return Phrases(members, np.hstack([low, high]), heights)


def _follows_channel(flow: Flow, words: np.ndarray) -> np.ndarray:
    """Whether each word stands beside an upright blank, as the start of a column's line does."""
    (left, top, _, bottom), heights = flow.boxes[words].T, flow.heights[words]
    tree, reach = shapely.STRtree(shapely.box(*flow.boxes.T)), _CHANNEL * heights
    is_blank = np.ones((2, len(words)), bool)
    for side, (start, end) in zip(
        is_blank, [(top - reach, top), (bottom, bottom + reach)], strict=True
    ):
        strips = shapely.box(left - _SPACE * heights, start, left - _SPACE / 2 * heights, end)
        side[tree.query(strips)[0]] = False
    return is_blank[0] | is_blank[1]


def find_paragraphs(flow: Flow, phrases: Phrases) -> list[Paragraph]:
    paragraphs = []
    for stack in _stacks(phrases):
        for lines in split_at(stack, ~_wraps(flow, phrases, stack)):
            if len(lines) >= _MIN_LINES and _reads_as_prose(
                [_text(flow, phrases, i) for i in lines]
            ):
                indent = np.ptp(phrases.boxes[lines[:2], 0]) / phrases.heights[lines[0]]
                paragraphs.append(Paragraph(lines, bool(indent > _MIN_INDENT)))
    return paragraphs


def _stacks(phrases: Phrases) -> list[list[int]]:
    """Long phrases that start one below another, and a last one of any length."""
    (left, _, right, _), levels, heights = phrases.boxes.T, phrases.levels, phrases.heights
    long = np.flatnonzero(right - left > _MIN_LINE * heights)
    x, y, height = left[long], levels[long], heights[long]
    indent, (near, far) = _MAX_INDENT * height, np.outer(_PITCH, height)
    windows = shapely.box(x - indent, y + near, x + indent, y + far)
    found, below = shapely.STRtree(shapely.points(left, levels)).query(windows)
    pairs = np.stack([long[found], below], axis=1)
    pairs = pairs[heights[pairs].max(1) < _MAX_HEIGHT_RATIO * heights[pairs].min(1)]
    nearest_first = np.argsort(levels[pairs[:, 1]] - levels[pairs[:, 0]], kind="stable")
    runs = chain(len(left), pairs[nearest_first].tolist())
    return [
        stack
        for run in runs
        if len(run) >= _MIN_LINES
        for stack in split_at(run, find_blanks(levels[run], heights[run]))
        if len(stack) >= _MIN_LINES
    ]


def _wraps(flow: Flow, phrases: Phrases, stack: list[int]) -> np.ndarray:
    """Whether each line but the last lacks the room for the next one's first word."""
    ends, height = phrases.boxes[stack, 2], np.median(phrases.heights[stack])
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(ends, _NEARBY, "edge"), 2 * _NEARBY + 1
    )
    firsts = [phrases.members[i][0] for i in stack[1:]]
    # Without case to show that a sentence goes on, only nearly full lines are trusted.
    is_cased = [(text := flow.words[i].text or "").lower() != text.upper() for i in firsts]
    longest = height * np.where(is_cased, _LONGEST_WORD, _LONGEST_UNCASED)
    needed = np.minimum(flow.boxes[firsts, 2] - flow.boxes[firsts, 0], longest) + _SLACK * height
    return (windows.max(1) - ends)[:-1] < needed


def _text(flow: Flow, phrases: Phrases, phrase: int) -> list[str]:
    return [flow.words[i].text or "" for i in phrases.members[phrase]]


def _reads_as_prose(lines: list[list[str]]) -> bool:
    """Cells of about one length wrap by chance. Their text does not run on as sentences do."""
    text = " ".join(word for line in lines for word in line)
    has_words = np.mean([*map(len, lines[:-1])]) >= _MIN_WORDS
    if not text.strip():  # The words are only outlined.
        return bool(has_words)
    is_punctuated = bool(_PUNCTUATED.search(text))
    if not text.isascii() and 2 * sum(map(is_unspaced, text)) > len(text):
        return is_punctuated or not any(map(is_square, text))  # Thai has no full stops.
    initials = [line[0][:1] for line in lines[1:]]
    runs_on = np.mean([initial.isalpha() and not initial.isupper() for initial in initials])
    return bool(has_words and runs_on >= _MIN_RUN_ON and is_punctuated)
