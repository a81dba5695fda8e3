"""MSRA-TD500 and HUST-TR400: `index difficult x y width height angle [text]`.

The box is turned about its centre by `angle` radians, clockwise on screen.
"""

import math
from collections.abc import Sequence

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile, page_per_file
from textdet2.io.formats.parsing import Log, make_word


def read(files: Sequence[LabelFile], log: Log) -> list[Page]:
    return page_per_file(files, log, lambda file: log.parse_each(file, file.lines(), _parse_line))


def _parse_line(line: str) -> Word:
    fields = line.split(maxsplit=7)
    if len(fields) < 7:
        raise ValueError(f"expected index, difficult, x, y, width, height and angle in {line!r}")
    difficult, x, y, width, height, angle = map(float, fields[1:7])
    cos, sin = math.cos(angle), math.sin(angle)
    u, v = width / 2, height / 2
    corners = [
        (x + u + a * cos - b * sin, y + v + a * sin + b * cos)
        for a, b in ((-u, -v), (u, -v), (u, v), (-u, v))
    ]
    return make_word(corners, "".join(fields[7:]), ignore=difficult != 0)
