"""Robust Reading text files: a file an image, a line a word, `x1,y1,x2,y2,...[,score][,text]`.

A transcription may itself be a number and hold commas, so one line does not always show where
its coordinates end. The other lines of the set decide: see `Columns`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile, page_per_file
from textdet2.io.formats.names import UniqueNames
from textdet2.io.formats.parsing import (
    NUMBER,
    Log,
    box_coordinates,
    label_text,
    make_word,
    to_quad,
    unquote,
)

_SEPARATOR = re.compile(rf"\s*{NUMBER} *([,;\t]?)")
_SCORE = re.compile(r"\s*(0?\.\d+|[01]\.0*|\d(\.\d+)?[eE]-\d+)\s*")
_ADELAIDET_MARK = "####"
_BOX = 4
# Transcriptions that, unquoted, would pass for coordinates, a score, quoting or AdelaiDet's mark.
_MISLEADING = re.compile(rf'{NUMBER} *,|{_SCORE.pattern}$|".*"$|{_ADELAIDET_MARK}')


@cache
def _leading_numbers(separator: str) -> re.Pattern[str]:
    return re.compile(rf"(?: *{NUMBER} *?{separator})*")


def _split(line: str, separator: str) -> tuple[list[str], int]:
    """The fields of a line, and how many of the first are numbers."""
    line = " ".join(line.split()) if separator == " " else line.strip()
    match = _leading_numbers(separator).match(line + separator)
    return line.split(separator), match[0].count(separator) if match else 0


def _find_score(fields: list[str], numbers: int) -> tuple[int, bool]:
    """Where a line's coordinates seem to end, and whether a score follows them."""
    end = numbers - numbers % 2
    if numbers > end:
        return end, bool(_SCORE.fullmatch(fields[end]))
    # Whole numbers, a fraction and one more number: a score and a numeric text, not a point.
    if end > _BOX and _SCORE.fullmatch(fields[end - 2]) and "." not in "".join(fields[: end - 2]):
        return end - 2, True
    return end, False


@dataclass(frozen=True)
class Columns:
    """What the lines of a set have in common.

    Attributes:
        separator: the character between fields.
        coordinates: their number, if all lines agree on it.
        scored: a confidence follows the coordinates.
        transcribed: most lines end in a transcription.
        bare: lines hold nothing but coordinates and any score.
        marked: transcriptions start with AdelaiDet's `####`.
    """

    separator: str = ","
    coordinates: int | None = None
    scored: bool = False
    transcribed: bool = True
    bare: bool = False
    marked: bool = False

    @classmethod
    def infer(cls, lines: Sequence[str]) -> "Columns":
        first = _SEPARATOR.match(lines[0]) if lines else None
        separator = (first[1] or " ") if first else ","
        certain: Counter[int] = Counter()
        scores = texts = marks = 0
        for line in lines:
            fields, numbers = _split(line, separator)
            end, score = _find_score(fields, numbers)
            rest = fields[end + score :]
            scores += score
            texts += any(rest)
            marks += bool(rest) and rest[0].startswith(_ADELAIDET_MARK)
            if numbers == end + score and rest:
                certain[end] += 1
        return cls(
            separator,
            coordinates=next(iter(certain)) if len(certain) == 1 else None,
            scored=2 * scores > len(lines),
            transcribed=2 * texts > len(lines),
            bare=2 * texts <= len(lines) and not certain,
            marked=marks == len(lines),
        )

    def parse(self, line: str) -> Word:
        fields, numbers = _split(line, self.separator)
        end = self._count_coordinates(len(fields), numbers)
        if (
            end < 2
            or numbers < end + self.scored
            or (self.scored and not 0 <= float(fields[end]) <= 1)
            or (self.bare and numbers > end + self.scored)
        ):
            wanted = f"{self.coordinates or 'x,y'} coordinates{' and a score' * self.scored}"
            raise ValueError(f"expected {wanted}, found {line.strip()[:80]!r}")
        coordinates = list(map(float, fields[:end]))
        text = unquote(self.separator.join(fields[end + self.scored :]))
        return make_word(
            box_coordinates(*coordinates) if end == _BOX else coordinates,
            text.removeprefix(_ADELAIDET_MARK) if self.marked else text,
            score=fields[end] if self.scored else None,
        )

    def _count_coordinates(self, fields: int, numbers: int) -> int:
        # `36,000,000` is a transcription; any more numbers than that belong to a longer polygon.
        if self.coordinates and numbers - self.scored <= self.coordinates + 3:
            return self.coordinates
        if self.transcribed and numbers == fields and (numbers - self.scored) % 2 == 0:
            raise ValueError(
                "cannot tell whether the last two numbers are a point or the text; "
                "put the text in double quotes, or end the line with a comma if it has none"
            )
        return (numbers - self.scored) // 2 * 2


def read(files: Sequence[LabelFile], log: Log, columns: Columns | None = None) -> list[Page]:
    """Read boxes, quadrilaterals or polygons."""
    lines = {file: log.parse(file, file, LabelFile.lines) for file in files}
    columns = columns or Columns.infer(list(_filled(lines.values())))
    return page_per_file(
        (file for file in files if lines[file] is not None),
        log,
        lambda file: log.parse_each(file, lines[file] or (), columns.parse),
    )


def _filled(files: Iterable[list[str] | None]) -> Iterable[str]:
    return (line for lines in files for line in lines or () if line.strip())


def write(pages: Iterable[Page], quads: bool = False) -> Iterator[tuple[str, str]]:
    """The name and content of each result file. The ICDAR2015 server takes only `quads`."""
    names = UniqueNames()
    for page in pages:
        lines = [_format_word(word, quads, bool(page.text)) for word in page.words]
        yield f"res_{names.take(page)}.txt", "".join(lines)


def _format_word(word: Word, quads: bool, transcribed: bool) -> str:
    polygon = to_quad(word.polygon) if quads else word.polygon
    fields = [str(round(value)) for value in polygon.ravel().tolist()]
    text = " ".join(label_text(word).splitlines())
    if _MISLEADING.match(text):
        text = '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if text or transcribed or word.text is not None:
        fields.append(text)
    return ",".join(fields) + "\n"
