"""PaddleOCR's and PPOCRLabel's detection labels: an image path, a tab and a JSON list of words."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import (
    Log,
    any_flag,
    dump_json,
    label_text,
    make_page,
    make_word,
    parse_json_line,
    unquote_cell,
)

# A spreadsheet may have saved the tab as a comma or a semicolon.
LINE = re.compile(r'(.+?)[\t,;]([ "]*\[ *(?:\{.*|\][ "]*$))')


def read(file: LabelFile, log: Log) -> list[Page]:
    return log.parse_each(file, file.rows(), _parse_page)


def _parse_page(line: str) -> Page:
    if not (match := LINE.match(line.strip(" \t,;"))):
        raise ValueError("expected an image path, a tab and a JSON list of words")
    image, words = map(unquote_cell, match.groups())
    return make_page(image, [_parse_word(word) for word in parse_json_line(words)])


def _parse_word(word: dict[str, Any]) -> Word:
    text = word.get("transcription")
    # PaddleOCR trains on neither `###` nor `*`. In a result, which has a score, `*` was read.
    is_star = text == "*" and "score" not in word
    return make_word(
        word["points"] or [],
        None if is_star else text,
        ignore=any_flag(word, "difficult") or is_star,
        score=word.get("score"),
    )


def objection(page: Page) -> str | None:
    """Why the format cannot hold a page, if it cannot."""
    if page.page is None and not {"\t", "\n", "\r"} & set(page.image):
        return None
    return (
        f"{page.image}: the paddle format has no room for page numbers, or for tabs and "
        "line breaks in a name; use jsonl"
    )


def write(pages: Iterable[Page], old: str | None = None) -> Iterator[str]:
    yield old or ""
    for page in pages:
        if reason := objection(page):
            raise InputError(reason)
        words = [_format_word(word) for word in page.words]
        yield f"{page.image}\t{dump_json(words)}\n"


def _format_word(word: Word) -> dict[str, Any]:
    fields = word.to_dict()
    score = {"score": fields["score"]} if "score" in fields else {}
    return {"transcription": label_text(word), "points": fields["polygon"], **score}
