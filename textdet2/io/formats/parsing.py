"""What every label parser shares: fault reporting and the construction of words."""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.geometry.boxes import box_corners, min_area_box
from textdet2.text.charset import normalize

DONT_CARE = "###"
NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
MAX_COORDINATE = 1e7
MAX_POINTS = 1000  # Mending an outline that crosses itself costs the square of this, and more.

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class Log:
    """Where parsers report malformed labels.

    A strict log raises at the first fault. A lenient one lists the faults, lets the parser skip
    what they concern, and remembers where each page and word was read.
    """

    def __init__(self, strict: bool = True) -> None:
        self.strict = strict
        self.faults: list[str] = []
        self._origins: dict[int, tuple[object, str]] = {}

    def fault(self, where: object, problem: str) -> None:
        if self.strict:
            raise InputError(f"{where}: {problem}")
        self.faults.append(f"{where}: {problem}")

    def parse[Item, Result](
        self, where: object, item: Item, parser: Callable[[Item], Result]
    ) -> Result | None:
        """Parse one item, found at `where`. None stands for a malformed one."""
        try:
            result = parser(item)
        except InputError as error:  # It says where already.
            if self.strict:
                raise
            self.faults.append(str(error))
        except _MALFORMED as error:
            self.fault(where, _describe(error))
        else:
            if not self.strict:
                # Holding on to the result keeps its id from being used again.
                self._origins[id(result)] = result, str(where)
            return result
        return None

    def parse_each[Item, Result](
        self,
        where: object,
        items: Iterable[Item],
        parser: Callable[[Item], Result | None],
        unit: str = "line",
    ) -> list[Result]:
        """Parse items numbered from 1, leaving out blank lines and what the parser makes None."""
        prefix = f"{where}, {unit} "
        results = (
            self.parse(f"{prefix}{number}", item, parser)
            for number, item in enumerate(items, 1)
            if not isinstance(item, str) or item.strip()
        )
        return [result for result in results if result is not None]

    def origin(self, page: Page, word: Word | None = None) -> str:
        """The file and line of a word or page, as closely as they are known."""
        found = self._origins.get(id(word)) or self._origins.get(id(page))
        return found[1] if found else page.image


def _describe(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"the field {error} is missing"
    if isinstance(error, ValueError):
        return str(error)
    return f"unexpected structure ({error})"


def make_polygon(coordinates: Sequence[Any]) -> np.ndarray:
    """A (P, 2) array from `x, y, x, y, ...` or from pairs, as numbers or as strings."""
    if isinstance(coordinates, str):
        raise ValueError(f"expected a list of coordinates, found {coordinates[:40]!r}")
    if len(coordinates) and isinstance(coordinates[0], list | tuple | np.ndarray):
        coordinates = [value for point in coordinates for value in _pair(point)]
    values = list(map(float, coordinates))
    if not values or len(values) % 2:
        raise ValueError(f"expected x, y pairs, found {len(values)} numbers")
    if len(values) > 2 * MAX_POINTS:
        raise ValueError(f"{len(values) // 2:,} points are over the limit of {MAX_POINTS:,}")
    if not math.hypot(*values) < MAX_COORDINATE * len(values) ** 0.5:
        raise ValueError(f"coordinates must be finite and below {MAX_COORDINATE:,.0f}")
    return np.array(values).reshape(-1, 2)


def _pair(point: Sequence[Any]) -> Sequence[Any]:
    if len(point) != 2:
        raise ValueError(f"a point has two coordinates, found {len(point)}")
    return point


def make_word(
    coordinates: Sequence[Any] | None,
    text: object = None,
    *,
    ignore: Any = False,
    score: Any = None,
    text_score: Any = None,
    line: Any = None,
    block: Any = None,
    track: Any = None,
) -> Word:
    """A checked word. Without coordinates it fills its image, whose size is not known yet."""
    if isinstance(text, bool) or not isinstance(text, str | int | float | None):
        raise ValueError(f"a transcription must be a string, found {text!r}")
    cleaned = "" if text is None else " ".join(normalize(str(text)).split())
    return Word(
        polygon=np.empty((0, 2)) if coordinates is None else make_polygon(coordinates),
        text=None if cleaned in ("", DONT_CARE) else cleaned,
        score=_finite(score, "score"),
        text_score=_finite(text_score, "score"),
        line=_whole(line, "line"),
        block=_whole(block, "block"),
        track=_whole(track, "track"),
        ignore=parse_flag(ignore) or cleaned == DONT_CARE,
    )


def make_page(
    image: str,
    words: list[Word],
    width: Any = None,
    height: Any = None,
    page: Any = None,
    time: Any = None,
) -> Page:
    """A checked page. A size of 0 counts as not stated."""
    if not isinstance(image, str) or not image.strip():
        raise ValueError(f"expected an image name, found {image!r}")
    size = _whole(width, "width") or None, _whole(height, "height") or None
    return Page(image.strip(), *size, words, page=_whole(page, "page"), time=_finite(time, "time"))


def _whole(value: Any, name: str) -> int | None:
    if value is None:
        return None
    if not float(value).is_integer() or float(value) < 0:
        raise ValueError(f"the {name} must be a whole number from 0 up, found {value!r}")
    return int(float(value))


def _finite(value: Any, name: str) -> float | None:
    if value is not None and not math.isfinite(float(value)):
        raise ValueError(f"a {name} must be finite, found {value!r}")
    return None if value is None else float(value)


def parse_flag(value: Any, name: str = "ignore") -> bool:
    """A boolean, also as 0 or 1 or in a spreadsheet's spelling. Absent is false."""
    spelling = "" if value is None else str(value).strip().lower().removesuffix(".0")
    if spelling not in ("", "0", "false", "1", "true"):
        raise ValueError(f"`{name}` must be true or false, found {value!r}")
    return spelling in ("1", "true")


def any_flag(fields: Mapping[str, Any], *names: str) -> bool:
    """Whether any of these fields is set."""
    flags = [parse_flag(fields.get(name), name) for name in names]
    return any(flags)


def box_coordinates(left: float, top: float, right: float, bottom: float) -> list[float]:
    """The corners of an upright box, clockwise from its top left."""
    if right < left or bottom < top:
        raise ValueError("a box must be given as left, top, right, bottom")
    return [left, top, right, top, right, bottom, left, bottom]


def turned_box(x: float, y: float, width: float, height: float, radians: float) -> list[float]:
    """The corners of a box that is turned about its centre, clockwise on screen."""
    cos, sin = math.cos(radians), math.sin(radians)
    u, v = width / 2, height / 2
    return [
        coordinate
        for a, b in ((-u, -v), (u, -v), (u, v), (-u, v))
        for coordinate in (x + u + a * cos - b * sin, y + v + a * sin + b * cos)
    ]


def to_quad(polygon: np.ndarray) -> np.ndarray:
    """Four clockwise corners: the polygon's own, or those of its smallest rectangle."""
    if len(polygon) != 4:
        return box_corners(min_area_box(polygon))
    (ax, ay), (bx, by) = polygon[2] - polygon[0], polygon[3] - polygon[1]
    return polygon if ax * by >= ay * bx else polygon[[0, 3, 2, 1]]


def quote(text: str) -> str:
    """The Robust Reading competitions' optional quoting of transcriptions."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(text: str) -> str:
    """Undo `quote`, or a spreadsheet's quoting, which doubles the quotes within."""
    text = text.strip()
    if re.fullmatch(r'"[^"\\]*(""[^"\\]*)+"', text):
        return unquote_cell(text)
    if len(text) > 1 and text[0] == text[-1] == '"':
        return re.sub(r'\\(["\\])', r"\1", text[1:-1])
    return text


def unquote_cell(cell: str) -> str:
    """Undo the quoting that a spreadsheet adds when it saves a tab-separated file."""
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def parse_json_line(line: str) -> Any:
    """JSON that is one line of a file, where the decoder's own line numbers would mislead."""
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"invalid JSON ({error.msg})") from None


def dump_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def label_text(word: Word) -> str:
    """The transcription for a format whose only sign of a don't-care region is `###`."""
    return DONT_CARE if word.ignore else word.text or ""
