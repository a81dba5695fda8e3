"""Word crops: each image is one word or line, and its label is only a transcription."""

import re
from collections.abc import Sequence

import numpy as np

from textdet2.document import Page, Word
from textdet2.geometry.boxes import whole_image
from textdet2.io.formats.label_files import LabelFile, page_per_file
from textdet2.io.formats.matlab import load_variables, to_string
from textdet2.io.formats.names import IMAGE_SUFFIX
from textdet2.io.formats.parsing import NUMBER, Log, make_page, make_word, unquote, unquote_cell

LIST_LINE = re.compile(rf'("?)([^\t]+?{IMAGE_SUFFIX})\1(?: *([\t,;])| |$)([^\t]*)', re.IGNORECASE)
_BOXED_LINE = re.compile(
    rf'{IMAGE_SUFFIX}"?(( *[\t,;] *"?{NUMBER}"?){{4}}|( +{NUMBER}){{4}} |\s*\t({NUMBER},){{4}})',
    re.IGNORECASE,
)


def holds_boxes(lines: Sequence[str]) -> bool:
    """Whether most lines name an image and then give coordinates, which are no transcription."""
    filled = [line.strip() for line in lines if line.strip()]
    return 2 * sum(bool(_BOXED_LINE.search(line)) for line in filled) > len(filled)


def read_list(file: LabelFile, log: Log) -> list[Page]:
    """Lines of an image path, a tab, comma or space, and the transcription."""
    return log.parse_each(file, file.rows(), _parse_line)


def _parse_line(line: str) -> Page:
    match = LIST_LINE.fullmatch(line.strip())
    if not match:
        raise ValueError("expected an image path, a tab and a transcription")
    quote, image, separator, text = match.groups()
    if quote or '""' in text:
        text = unquote_cell(text)
    elif separator != "\t":
        text = unquote(text)
    return make_page(image, [make_word(None, text)])


def read_folder(files: Sequence[LabelFile], log: Log) -> list[Page]:
    """A text file for each image, holding its transcription."""
    return page_per_file(files, log, _read_transcription)


def _read_transcription(file: LabelFile) -> list[Word]:
    text = file.text().strip()
    if "\n" in text:
        raise ValueError("expected one line: the transcription of a cropped word")
    return [make_word(None, text)]


def read_iiit5k(file: LabelFile, log: Log) -> list[Page]:
    """IIIT5K's `traindata.mat` and `testdata.mat`."""

    def parse_row(row: np.ndarray) -> Page:
        word = make_word(None, to_string(row["GroundTruth"]))
        return make_page(to_string(row["ImgName"]), [word])

    (table,) = load_variables(file).values()
    return log.parse_each(file, table.ravel(), parse_row, "row")


def is_crop(page: Page) -> bool:
    """Whether a page is one word that fills its image."""
    if len(page.words) != 1:
        return False
    polygon = page.words[0].polygon
    return not len(polygon) or np.array_equal(
        polygon, whole_image(page.width or 0, page.height or 0)
    )
