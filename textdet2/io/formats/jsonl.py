"""Our JSON Lines: a line an image, as `Page.to_dict` gives it. Both results and labels."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from textdet2.document import Page, Word
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import Log, make_page, make_word, parse_json_line


def read(file: LabelFile, log: Log) -> list[Page]:
    return log.parse_each(file, file.lines(), _parse_page)


def _parse_page(line: str) -> Page:
    record = parse_json_line(line)
    failed = "error" in record
    words = [] if failed else [_parse_word(word) for word in record["words"]]
    page = make_page(
        record["image"], words, record.get("width"), record.get("height"), record.get("page")
    )
    page.error = str(record["error"]) if failed else None
    return page


def _parse_word(word: dict[str, Any]) -> Word:
    return make_word(
        word["polygon"] or [],
        word.get("text"),
        ignore=word.get("ignore", False),
        score=word.get("score"),
        text_score=word.get("text_score"),
        line=word.get("line"),
    )


def write(pages: Iterable[Page]) -> Iterator[str]:
    for page in pages:
        yield json.dumps(page.to_dict(), ensure_ascii=False) + "\n"
