"""A page, its words, and the lines and blocks that those form."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textdet2.geometry.sides import split_sides
from textdet2.text.charset import CharProbs


@dataclass(eq=False)
class Word:
    """A piece of text in an image.

    Attributes:
        polygon: (P, 2) x and y, clockwise from the word's top left where that is known.
        text: None if the word is outlined but not transcribed.
        score: the confidence, from 0 to 1, that this is a word.
        text_score: the confidence in `text`.
        line: the index of its line, in reading order.
        ignore: marks a don't-care region of a label.
        char_probs: what else each character might be. It guides lexicons and is not saved.
        block: the index of its block, such as a paragraph or a table, in reading order.
        track: in a video, a number that the word keeps from frame to frame.
    """

    polygon: np.ndarray
    text: str | None = None
    score: float | None = None
    text_score: float | None = None
    line: int | None = None
    ignore: bool = False
    char_probs: CharProbs | None = field(default=None, repr=False)
    block: int | None = None
    track: int | None = None

    @property
    def points(self) -> np.ndarray:
        """The polygon as (14, 2) boundary points: along its top, and then along its bottom."""
        return split_sides(self.polygon)[0]

    def to_dict(self) -> dict[str, Any]:
        """The word's JSON form, without the fields that it lacks."""
        fields = {
            "polygon": np.asarray(self.polygon, float).round(2).tolist(),
            "score": _rounded(self.score),
            "text": self.text,
            "text_score": _rounded(self.text_score),
            "line": self.line,
            "block": self.block,
            "track": self.track,
            "ignore": self.ignore or None,
        }
        return _present(fields)


@dataclass(frozen=True)
class Line:
    """Words that follow one another, or the cells of a table's row."""

    words: list[Word]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words if word.text)


@dataclass(frozen=True)
class Block:
    """Lines that belong together, as those of a paragraph, a heading or a table do."""

    lines: list[Line]

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def text(self) -> str:
        return _text(self.lines)


@dataclass(eq=False)
class Page:
    """An image's words, in reading order. `lines` and `blocks` are views of them.

    Attributes:
        image: the image's path; empty if it came from memory.
        width, height: its size as a viewer shows it, if known.
        page: its number, from 1, in a file of several pages.
        error: why the image could not be read.
        time: for a video's frame, the seconds from its start.
    """

    image: str
    width: int | None = None
    height: int | None = None
    words: list[Word] = field(default_factory=list)
    page: int | None = None
    error: str | None = None
    time: float | None = None

    @property
    def lines(self) -> list[Line]:
        """Don't-care regions are in none. A word without a `line` is one by itself."""
        words = (word for word in self.words if not word.ignore)
        return [*map(Line, _group(words, lambda word: word.line))]

    @property
    def blocks(self) -> list[Block]:
        return [*map(Block, _group(self.lines, lambda line: line.words[0].block))]

    @property
    def text(self) -> str:
        """The transcriptions, with spaces within a line and line breaks between lines."""
        return _text(self.lines)

    def to_dict(self) -> dict[str, Any]:
        """The page's line in a JSON Lines file."""
        name = {"image": self.image, "page": self.page, "time": _rounded(self.time)}
        if self.error is not None:
            return _present({**name, "error": self.error})
        words = [word.to_dict() for word in self.words]
        return _present({**name, "width": self.width, "height": self.height, "words": words})


def _group[Part](parts: Iterable[Part], number: Callable[[Part], int | None]) -> list[list[Part]]:
    groups: dict[object, list[Part]] = {}
    for part in parts:
        groups.setdefault(object() if number(part) is None else number(part), []).append(part)
    return list(groups.values())


def _text(lines: Iterable[Line]) -> str:
    return "\n".join(filter(None, (line.text for line in lines)))


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 4)


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
