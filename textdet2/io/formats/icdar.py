"""Robust Reading text files: a file an image, a line a word."""

from collections.abc import Iterable, Iterator, Sequence

from textdet2.document import Page
from textdet2.io.formats.icdar_lines import Columns, format_line
from textdet2.io.formats.label_files import LabelFile, page_per_file
from textdet2.io.formats.names import UniqueNames, path_parts
from textdet2.io.formats.parsing import Log

_RESULT_PREFIX, _TRUTH_PREFIX = "res_", "gt_"


def is_labels(path: str) -> bool:
    """Whether a file is named as the competitions name results and ground truth."""
    name = path_parts(path)[-1]
    return name.startswith((_RESULT_PREFIX, _TRUTH_PREFIX)) and name.endswith(".txt")


def read(
    files: Sequence[LabelFile], log: Log, results: bool = False, quads: bool = False
) -> list[Page]:
    """Read boxes, quadrilaterals or polygons.

    Args:
        results: whether the files are results, where their names do not say.
        quads: every outline has four corners.
    """
    lines = {file: log.parse(file, file, LabelFile.rows) for file in files}
    filled = [line for found in lines.values() for line in found or () if line]
    if all(is_labels(file.name) for file in files):
        results = all(file.name.startswith(_RESULT_PREFIX) for file in files)
    columns = Columns.infer(filled, results, quads)
    return page_per_file(
        (file for file in files if lines[file] is not None),
        log,
        lambda file: log.parse_each(file, lines[file] or (), columns.parse),
    )


def write(
    pages: Iterable[Page], taken: Iterable[str] = (), quads: bool = False
) -> Iterator[tuple[Page, str, str]]:
    """Each page with its file's name and content. The ICDAR2015 server takes only `quads`."""
    names = UniqueNames(taken)
    for page in pages:
        transcribed = bool(page.text)
        lines = [format_line(word, quads, transcribed) for word in page.words]
        yield page, f"{_RESULT_PREFIX}{names.take(page)}.txt", "".join(lines)
