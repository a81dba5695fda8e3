"""CSV: a row a word, and one row without a polygon for an image without words.

Spreadsheets run a cell that starts with `=`, `+`, `-` or `@` as a formula. Such a cell is written
behind an apostrophe, which reading removes again.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import Log, label_text, make_page, make_word

COLUMNS = ("image", "page", "width", "height", "line", "text", "score", "text_score", "polygon")

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_BOX_COLUMN = re.compile(r"[xy]_?(\d|min|max)?|left|top|b?box(es)?|points|polygons|coord\w*|quad")
_SEPARATORS = ",;\t"
_HEADER_WITHIN = 20  # lines: a title may stand above it


def find_header(lines: Sequence[str]) -> tuple[int, str, list[str]] | None:
    """The header's index among the lines, its separator and its column names."""
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        for separator in _SEPARATORS:
            cells = line.split(separator)
            names = [cell.strip(' "').lower().replace(" ", "_") for cell in cells]
            if "image" in names and ("polygon" in names or "text" in names):
                return index, separator, names
    return None


def read(file: LabelFile, log: Log) -> list[Page]:
    lines = file.lines()
    header = find_header(lines)
    if header is None:
        raise ValueError("expected a header with the columns `image` and `polygon` or `text`")
    start, separator, names = header
    if "polygon" not in names and (box := next(filter(_BOX_COLUMN.fullmatch, names), None)):
        raise ValueError(f"outlines must be in one column named `polygon`, not in `{box}`")
    pages: dict[tuple[str, int | None], Page] = {}

    def add_row(cells: list[str]) -> Word | None:
        if any(cells[len(names) :]) or len(cells) <= max(i for i, n in enumerate(names) if n):
            raise ValueError(f"{len(cells)} cells under {len(names)} columns")
        row = dict(zip(names, map(_unguard, cells), strict=False))
        page = make_page(row["image"], [], *(_number(row, n) for n in ("width", "height", "page")))
        page = pages.setdefault((page.image, page.page), page)
        if word := _parse_word(row):
            page.words.append(word)
        return word

    body = (f"{line}\n" for line in lines[start + 1 :])
    rows = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            if "".join(cells).strip():
                log.parse(f"{file}, line {start + 1 + rows.line_num}", cells, add_row)
    except csv.Error as error:
        log.fault(f"{file}, line {start + 1 + rows.line_num}", str(error))
    return list(pages.values())


def _parse_word(row: dict[str, str]) -> Word | None:
    outline = re.sub(r"[][(),;]", " ", row["polygon"]).split() if "polygon" in row else None
    if outline == [] and not row.get("text"):
        return None
    numbers = {name: _number(row, name) for name in ("score", "text_score", "line")}
    return make_word(outline, row.get("text"), ignore=row.get("ignore"), **numbers)


def _number(row: dict[str, str], column: str) -> float | None:
    """These columns hold no thousands, so a comma can only be a decimal mark."""
    cell = row.get(column)
    try:
        return (
            float(re.sub(r"^([01]),", r"\1.", cell) if "score" in column else cell)
            if cell
            else None
        )
    except ValueError:
        raise ValueError(f"the {column} {cell!r} is not a plain number") from None


def _guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write(pages: Iterable[Page], old: str | None = None) -> Iterator[str]:
    """The rows, below any `old` ones and in their columns, which a spreadsheet may have changed."""
    old = old or ",".join(COLUMNS) + "\n"
    _, separator, names = find_header(old.split("\n")) or (0, ",", COLUMNS)
    yield old
    for page in pages:
        if page.page is not None and "page" not in names:
            raise InputError(f"{page.image} has several pages, but the table has no `page` column")
        shared = {
            "image": _guard(page.image),
            "page": page.page,
            "width": page.width,
            "height": page.height,
        }
        rows = [{**shared, **_format_word(word)} for word in page.words] or [shared]
        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter=separator, lineterminator="\n")
        writer.writerows(map(row.get, names) for row in rows)
        yield buffer.getvalue()


def _format_word(word: Word) -> dict[str, Any]:
    fields = word.to_dict()
    # The brackets keep a spreadsheet from taking a leading minus sign for a formula.
    return {**fields, "text": _guard(label_text(word)), "polygon": str(fields["polygon"])}
