"""Total-Text's polygon labels, as MATLAB files or in their text form."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile, page_per_file
from textdet2.io.formats.matlab import load_variables, to_string
from textdet2.io.formats.parsing import NUMBER, Log, make_word

_RECORD = re.compile(
    r"x:\s*\[+(?P<x>[^]]*)\]+,\s*y:\s*\[+(?P<y>[^]]*)\]+,\s*ornt:\s*\[(?P<orientation>[^]]*)\],"
    r"\s*transcriptions:\s*\[(?P<text>.*)\]"
)
_LITERAL = re.compile(r"""u?(['"])(.*)\1""")
_ESCAPE = re.compile(r"""\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|['"\\])""")


def read(files: Sequence[LabelFile], log: Log) -> list[Page]:
    def read_words(file: LabelFile) -> list[Word]:
        if file.suffix == ".mat":
            variables = load_variables(file)
            rows = variables["gt"] if "gt" in variables else variables["polygt"]
            return log.parse_each(file, rows, _parse_row, "row")
        return log.parse_each(file, _unwrap(file.lines()), _parse_record)

    return page_per_file(files, log, read_words)


def _make_word(xs: Any, ys: Any, text: str, orientation: str) -> Word:
    if len(xs) != len(ys):
        raise ValueError(f"{len(xs)} x coordinates but {len(ys)} y coordinates")
    illegible = set(text) == {"#"}
    return make_word(
        list(zip(xs, ys, strict=True)),
        None if illegible else text,
        ignore=illegible or orientation.strip() == "#",
    )


def _parse_row(row: np.ndarray) -> Word:
    _, xs, _, ys, text, orientation = row
    return _make_word(xs.ravel(), ys.ravel(), to_string(text), to_string(orientation))


def _unwrap(lines: list[str]) -> list[str]:
    """Move the continuation lines of long records up, keeping each record's line number."""
    records = [""] * len(lines)
    start = 0
    for number, line in enumerate(lines):
        if line.lstrip().startswith("x:"):
            start = number
        records[start] += f" {line}"
    return records


def _parse_record(record: str) -> Word:
    match = _RECORD.fullmatch(record.strip())
    if not match:
        raise ValueError("expected `x: [[...]], y: [[...]], ornt: [...], transcriptions: [...]`")
    xs, ys = (re.findall(NUMBER, match[axis]) for axis in "xy")
    return _make_word(xs, ys, _parse_literal(match["text"]), _parse_literal(match["orientation"]))


def _parse_literal(literal: str) -> str:
    """The value of a Python 2 string literal. The files do not always escape its quotes."""
    match = _LITERAL.fullmatch(literal.strip())
    return _ESCAPE.sub(
        lambda escape: chr(int(escape[1][1:], 16)) if escape[1][1:] else escape[1],
        match[2] if match else literal,
    )
