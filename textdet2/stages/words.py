"""Cuts a line's lattice into words, and gives each word its own polygon."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from textdet2.geometry.bands import fit_band, slice_band
from textdet2.stages.lines import Line
from textdet2.stages.rescore import Reading, Rescorer
from textdet2.stages.spaces import find_spaces
from textdet2.text.charset import UNKNOWN, CharProbs
from textdet2.text.script import is_unknown, settle_unknown

_CLEAR, _DOUBTFUL = 0.9, 0.3  # legibilities
_SET_WIDE = re.compile(r"[^\W\d_]( [^\W\d_]){2,}")  # one word, as in "O P E N"
_LEADER = re.compile(r"\.{2,}(?=\d)")  # as in a table of contents
_UNKNOWN_SCORE = 0.65  # Text upside down is unreadable too, so this is no sign of being upright.
# Lengths are in heights of the line.
_HALF_LETTER = 0.3
_HALF_SPACE = 0.1


@dataclass(frozen=True, eq=False)
class ReadLine:
    """A line and its words.

    Attributes:
        readings: of each word. Their columns count from the start of the line's lattice.
        cuts: for each word, the columns of the spaces before and after it.
    """

    line: Line
    lattice: np.ndarray
    readings: list[Reading]
    cuts: list[tuple[int, int]]
    rescorer: Rescorer  # for the classes of `lattice`

    @property
    def text(self) -> str:
        return " ".join(reading.text for reading in self.readings)

    @property
    def quality(self) -> float:
        """From 0 to 1: how well it reads."""
        if not self.readings:
            return 0.0
        scores = [
            min(r.legibility, _UNKNOWN_SCORE if UNKNOWN in r.text else 1) for r in self.readings
        ]
        return (
            sum(s * len(r.text) for s, r in zip(scores, self.readings, strict=True)) / self.length
        )

    @property
    def length(self) -> int:
        return sum(len(reading.text) for reading in self.readings)

    def positions(self, columns: object) -> np.ndarray:
        """How far along the line's band, in pixels, some columns lie."""
        return self.line.positions(columns, len(self.lattice))


class PlacedWord(NamedTuple):
    """A word, its boundary points, and the outlines that it lies in, which may be none."""

    reading: Reading
    points: np.ndarray
    members: list[int]


def read_words(line: Line, lattice: np.ndarray, rescorer: Rescorer) -> ReadLine:
    """Cuts at spaces, and at forbidden characters between digits, and reads each piece."""
    lattice, rescorer = rescorer.narrow(lattice)
    read = ReadLine(line, lattice, [], [], rescorer)
    is_cut = find_spaces(line, lattice, rescorer.charset) | rescorer.restriction.breaks(lattice)
    pieces = rescorer.restriction(lattice)
    for space in rescorer.charset.encode(" ") or ():
        pieces[:, 0] += pieces[:, space]
        pieces[:, space] = 0
    for before, after in pairwise([-1, *np.flatnonzero(is_cut).tolist(), len(lattice)]):
        if after > before + 1 and (reading := rescorer(pieces[before + 1 : after])).text:
            if leader := _LEADER.match(reading.text):
                before += reading.columns[leader.end()] - 1
                reading = rescorer(pieces[before + 1 : after])
            columns = [before + 1 + column for column in reading.columns]
            read.readings.append(reading._replace(columns=columns))
            read.cuts.append((before, after))
    if UNKNOWN in read.text:
        texts = settle_unknown([reading.text for reading in read.readings])
        read.readings[:] = [r._replace(text=t) for r, t in zip(read.readings, texts, strict=True)]
    return read


def join_words(read: ReadLine) -> Reading:
    """The line as one reading. Where the space is not allowed, it still parts two numbers."""
    rescorer = read.rescorer
    if len(read.readings) < 2:
        return read.readings[0] if read.readings else rescorer(read.lattice[:0])
    has_space = " " in rescorer.restriction.characters
    spaces = [
        " " * (has_space or (first.text[-1] + second.text[0]).isdigit())
        for first, second in pairwise(read.readings)
    ]
    whole = _run_together(read.readings, ["", *spaces])
    is_respelt = len(whole.char_probs.probs) != len(whole.text)  # by the lexicon, word by word
    if is_respelt or (any(spaces) and not has_space):
        return whole
    return rescorer.correct(whole, rescorer.restriction(read.lattice))


def place_words(read: ReadLine) -> list[PlacedWord]:
    """A word that fills one outline keeps its points. Others get a stretch of the band."""
    line, readings, cuts = read.line, read.readings, read.cuts
    if not readings:
        return []
    if len(line.words) == 1 and _SET_WIDE.fullmatch(read.text):
        return [PlacedWord(_run_together(readings), line.words[0], list(line.members))]
    spans, height, k = line.spans, line.size[1], line.words.shape[1] // 2
    ink = read.positions([(reading.columns[0], reading.columns[-1]) for reading in readings])
    limits = read.positions(cuts) + _HALF_SPACE * height * np.array([1, -1])
    holds = (ink[:, None, 0] < spans[:, 1]) & (spans[:, 0] < ink[:, None, 1] + 1e-3)
    is_sole = holds.sum(0) == 1
    placed = []
    for reading, (first, last), limit, row in zip(readings, ink, limits, holds, strict=True):
        held = np.flatnonzero(row)
        start, end = spans[held[[0, -1]], [0, 1]] if len(held) else (np.inf, -np.inf)
        if len(held) == 1 and is_sole[held[0]] and start <= first and last <= end:
            points = line.words[held[0]]
        else:
            band, origin = (fit_band(line.words[held]), start) if len(held) else (line.band, 0)
            start = start if start <= first else first - _HALF_LETTER * height
            end = end if last <= end else last + _HALF_LETTER * height
            start, end = max(start, min(limit[0], first)), min(end, max(limit[1], last))
            points = slice_band(band, start - origin, max(end, start + 0.2 * height) - origin, k)
        placed.append(PlacedWord(reading, points, [line.members[i] for i in held.tolist()]))
    return placed


def believable(words: list[PlacedWord], quality: float, threshold: float) -> list[PlacedWord]:
    """Those of a line's words that are legible enough, given the `quality` of the whole line.

    In a line that reads well, a doubtful word is surely a word, and must not vanish. Beyond the
    line's outlines, or in an unknown script, only a clear one counts.
    """
    outlined = [i for i, word in enumerate(words) if word.members] or [0]
    least = min(threshold, _DOUBTFUL) if len(words) > 2 and quality >= _CLEAR else threshold
    kept = []
    for i, word in enumerate(words):
        is_inside = bool(word.members) or outlined[0] < i < outlined[-1]
        needed = (
            least if is_inside and not is_unknown(word.reading.text) else max(threshold, _CLEAR)
        )
        if word.reading.text and word.reading.legibility >= needed:
            kept.append(word)
    return kept


def _run_together(readings: list[Reading], separators: Iterable[str] = ()) -> Reading:
    """One reading of several, with each of the `separators` before its own."""
    alphabet, texts, rows = readings[0].char_probs.alphabet, [], []
    for reading, separator in zip_longest(readings, separators, fillvalue=""):
        assert isinstance(reading, Reading)
        texts += [separator, reading.text]
        rows += [[c == separator for c in alphabet]] * len(separator) + [*reading.char_probs.probs]
    lengths = [len(reading.text) for reading in readings]
    score, legibility = np.average([(r.score, r.legibility) for r in readings], 0, lengths).tolist()
    char_probs = CharProbs(alphabet, np.array(rows, np.float32))
    return Reading("".join(texts), score, legibility, char_probs, [])
