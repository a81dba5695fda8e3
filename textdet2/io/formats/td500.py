"""MSRA-TD500 and HUST-TR400: `index difficult x y width height angle [text]`.

The box is turned about its centre by `angle` radians, clockwise on screen.
"""

from collections.abc import Sequence

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile, page_per_file
from textdet2.io.formats.parsing import Log, make_word, parse_flag, turned_box


def read(files: Sequence[LabelFile], log: Log) -> list[Page]:
    return page_per_file(files, log, lambda file: log.parse_each(file, file.lines(), _parse_line))


def _parse_line(line: str) -> Word:
    fields = line.split(maxsplit=7)
    if len(fields) < 7:
        raise ValueError(f"expected index, difficult, x, y, width, height and angle in {line!r}")
    box = turned_box(*map(float, fields[2:7]))
    return make_word(box, "".join(fields[7:]), ignore=parse_flag(fields[1], "difficult"))
