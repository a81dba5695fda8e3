"""CTW1500: the original text files and the XML of the 2020 relabelling."""

from collections.abc import Sequence
from xml.etree import ElementTree

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile, page_per_file
from textdet2.io.formats.parsing import Log, make_polygon, make_word

_FIELDS = 32  # a box, then 14 points as offsets from its top left


def read(files: Sequence[LabelFile], log: Log) -> list[Page]:
    def read_words(file: LabelFile) -> list[Word]:
        if file.suffix == ".xml":
            return log.parse_each(file, _find_boxes(file), _parse_box, "box")
        return log.parse_each(file, file.lines(), _parse_line)

    return page_per_file(files, log, read_words)


def is_offset_line(line: str) -> bool:
    """Whether 32 numbers are a box and the points that span it, rather than 16 points."""
    try:
        points = make_polygon(line.split(","))
    except ValueError:
        return False
    corner, opposite, offsets = points[:1], points[1:2], points[2:]
    return points.size == _FIELDS and bool(
        (abs(offsets.min(axis=0)) <= 2).all()
        and (abs(corner + offsets.max(axis=0) - opposite) <= 2).all()
    )


def _parse_line(line: str) -> Word:
    points = make_polygon(line.split(","))
    if points.size != _FIELDS:
        raise ValueError(f"expected {_FIELDS} numbers, found {points.size}")
    return make_word((points[2:] + points[0]).tolist())


def _find_boxes(file: LabelFile) -> list[ElementTree.Element]:
    try:
        root = ElementTree.fromstring(file.read())
    except ElementTree.ParseError as error:
        raise ValueError(f"invalid XML ({error})") from None
    if next(root.iter("image"), None) is None:
        raise ValueError("not CTW1500's XML, which has an <image> element")
    return list(root.iter("box"))


def _parse_box(box: ElementTree.Element) -> Word:
    outline = box.findtext("segs")
    if not outline:
        raise ValueError("the box has no <segs> outline")
    return make_word(outline.split(","), box.findtext("label"))
