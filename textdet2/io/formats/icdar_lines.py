"""A word as a line of a Robust Reading text file: `x1,y1,x2,y2,...[,score][,script][,text]`.

A transcription may itself be a number and hold commas, so one line does not always show where
its coordinates end. The other lines of the set decide: see `Columns`.
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from textdet2.document import Word
from textdet2.io.formats.parsing import (
    NUMBER,
    box_coordinates,
    label_text,
    make_word,
    quote,
    to_quad,
    unquote,
)

_SEPARATOR = re.compile(rf'\s*"?{NUMBER}"? *([,;\t]?)')
_SCORE = re.compile(r"\s*(0?\.\d+|[01]\.0*|\d(\.\d+)?[eE]-\d+)\s*")
_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2}(,\d{2,3}){0,4},\d{3}(?![\d,])")
_ADELAIDET_MARK = "####"
_MLT_SCRIPT = re.compile(
    r"\s*(Arabic|Bangla|Chinese|Hindi|Japanese|Korean|Latin|Mixed|None|Symbols)\s*"
)
_BOX, _QUAD = 4, 8
_DOUBTFUL = 6  # So many more numbers than usual may still be a text, as in `2,4,High Street`.
_NEARLY_QUADS = range(_QUAD + 2, _QUAD + _DOUBTFUL + 1, 2)
_RARE = 0.05
# Transcriptions that, unquoted, would pass for another field, quoting or a line's terminator.
_MISLEADING = re.compile(
    rf'{NUMBER} *,|{_SCORE.pattern}$|".*"$|{_ADELAIDET_MARK}|{_MLT_SCRIPT.pattern},|.*,$'
)


@dataclass(frozen=True)
class Columns:
    """What the lines of a set have in common.

    Attributes:
        separator: the character between fields.
        padding: the separators in which every line ends.
        coordinates: their number, if the lines agree on it.
        fixed: the format, and not only the other lines, demands that number.
        scored: a confidence follows the coordinates.
        scripted: the name of a script comes before each transcription, as in MLT.
        transcribed: most lines end in a transcription.
        bare: lines hold nothing but coordinates and any score.
        marked: transcriptions start with AdelaiDet's `####`.
    """

    separator: str = ","
    padding: str = ""
    coordinates: int | None = None
    fixed: bool = False
    scored: bool = False
    scripted: bool = False
    transcribed: bool = True
    bare: bool = False
    marked: bool = False

    @classmethod
    def infer(cls, lines: Sequence[str], results: bool, quads: bool) -> "Columns":
        """Find the columns of a set's non-blank lines.

        Args:
            results: a fraction that ends a line is a score. In labels it is a text, as a price is.
            quads: every line has eight coordinates.
        """
        first = next(filter(None, map(_SEPARATOR.match, lines)), None)
        separator = (first[1] or " ") if first else ","
        padding = min((_padding(line, separator) for line in lines), default="")
        columns = cls(separator, padding, _QUAD if quads else None, fixed=quads)
        certain: Counter[int] = Counter()
        scores = texts = scripts = marks = 0
        for fields, numbers in map(columns._split, lines):
            end, score = _find_score(fields, min(numbers, _QUAD + 1) if quads else numbers)
            score &= results or len(fields) > end + 1
            rest = fields[end + score :]
            scores += score
            texts += any(rest)
            scripts += len(rest) > 1 and bool(_MLT_SCRIPT.fullmatch(rest[0]))
            marks += bool(rest) and rest[0].startswith(_ADELAIDET_MARK)
            if numbers == end + score and rest and not rest[0][:1].isdigit():
                certain[end] += 1
        return replace(
            columns,
            coordinates=columns.coordinates or _agreed(certain),
            scored=2 * scores > len(lines),
            scripted=scripts == len(lines),
            transcribed=2 * texts > len(lines),
            bare=2 * texts <= len(lines) and not certain,
            marked=marks == len(lines),
        )

    def parse(self, line: str) -> Word:
        fields, numbers = self._split(line)
        end = self._count_coordinates(fields, numbers)
        if (
            end < 2
            or numbers < end + self.scored
            or (self.scored and not 0 <= float(fields[end]) <= 1)
            or (self.bare and numbers > end + self.scored)
        ):
            wanted = f"{self.coordinates or 'x,y'} coordinates{' and a score' * self.scored}"
            raise ValueError(f"expected {wanted}, found {line.strip()[:80]!r}")
        coordinates = list(map(float, fields[:end]))
        text = unquote(self.separator.join(fields[end + self.scored + self.scripted :]))
        return make_word(
            box_coordinates(*coordinates) if end == _BOX else coordinates,
            text.removeprefix(_ADELAIDET_MARK) if self.marked else text,
            score=fields[end] if self.scored else None,
        )

    def _split(self, line: str) -> tuple[list[str], int]:
        """The fields of a line, and how many of the first are numbers."""
        separator, line = self.separator, line.strip().removesuffix(self.padding)
        if line.startswith('"'):  # A CSV writer has quoted every field.
            *cells, last = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            line = separator.join([*cells, last if re.fullmatch(NUMBER, last) else quote(last)])
        line = " ".join(line.split()) if separator == " " else line
        match = _leading_numbers(separator).match(line + separator)
        return line.split(separator), match[0].count(separator) if match else 0

    def _count_coordinates(self, fields: list[str], numbers: int) -> int:
        rest, numbers, usual = fields[numbers:], numbers - self.scored, self.coordinates
        is_even = numbers % 2 == 0
        if usual and (
            self.fixed
            or numbers <= usual
            or _THOUSANDS.match(self.separator.join(fields[usual + self.scored :]))
            or (numbers <= usual + 3 and not (is_even and rest))  # as in `12,50`
        ):
            return usual
        is_closed = bool(rest) and rest[0].lstrip()[:1] in ("", '"')
        is_doubtful = usual and numbers <= usual + _DOUBTFUL and not is_closed
        if is_doubtful or (self.transcribed and is_even and not rest):
            raise ValueError(
                "cannot tell whether the last numbers are points or text; put the text in double "
                "quotes, or end the line with a comma if it has none, or name the format icdar2015"
            )
        return numbers // 2 * 2


@cache
def _leading_numbers(separator: str) -> re.Pattern[str]:
    return re.compile(rf"(?: *{NUMBER} *?{separator})*")


def _padding(line: str, separator: str) -> str:
    line = line.strip()
    return line[len(line.rstrip(separator)) :]


def _find_score(fields: list[str], numbers: int) -> tuple[int, bool]:
    """Where a line's coordinates seem to end, and whether a score follows them."""
    end = numbers - numbers % 2
    if numbers > end:
        return end, bool(_SCORE.fullmatch(fields[end]))
    # Whole numbers, a fraction and one more number: a score and a numeric text, not a point.
    if end > _BOX and _SCORE.fullmatch(fields[end - 2]) and "." not in "".join(fields[: end - 2]):
        return end - 2, True
    return end, False


def _agreed(lines_by_count: Counter[int]) -> int | None:
    """The number of coordinates that the lines have, apart from a few doubtful ones."""
    doubtful = sum(lines_by_count[count] for count in _NEARLY_QUADS)
    counts = set(lines_by_count)
    if doubtful < _RARE * lines_by_count[_QUAD]:
        counts -= set(_NEARLY_QUADS)
    return counts.pop() if len(counts) == 1 else None


def format_line(word: Word, quads: bool, transcribed: bool) -> str:
    """A line that `Columns` reads back. On a `transcribed` page, each has a field for the text."""
    polygon = to_quad(word.polygon) if quads else word.polygon
    fields = [str(round(value)) for value in polygon.ravel().tolist()]
    text = " ".join(label_text(word).splitlines())
    is_doubtful = len(fields) in _NEARLY_QUADS or _MISLEADING.match(text)
    if text or transcribed or word.text is not None:
        fields.append(quote(text) if is_doubtful else text)
    return ",".join(fields) + "\n"
