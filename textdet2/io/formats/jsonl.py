"""Our JSON Lines: a line an image, as `Page.to_dict` gives it. Both results and labels."""

from collections.abc import Iterable, Iterator
from typing import Any

from textdet2.document import Page, Word
from textdet2.io.files import file_key
from textdet2.io.formats.label_files import LabelFile
from textdet2.io.formats.parsing import Log, dump_json, make_page, make_word, parse_json_line


def read(file: LabelFile, log: Log) -> list[Page]:
    return log.parse_each(file, file.lines(), _parse_page)


def _parse_page(line: str) -> Page:
    record = parse_json_line(line)
    failed = "error" in record
    words = [] if failed else [_parse_word(word) for word in record["words"]]
    page = make_page(record["image"], words, *map(record.get, ("width", "height", "page", "time")))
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
        block=word.get("block"),
        track=word.get("track"),
    )


def write(pages: Iterable[Page], old: str | None = None) -> Iterator[str]:
    """A line a page. Of the `old` lines, an error gives way to a new result for its page."""
    if old:
        pages = list(pages)
        retried = {(file_key(page.image), page.page or 1) for page in pages}
        lines = old.removesuffix("\n").split("\n")
        yield from (f"{line}\n" for line in lines if _failed_page(line) not in retried)
    for page in pages:
        yield dump_json(page.to_dict()) + "\n"


def _failed_page(line: str) -> tuple[bytes, int] | None:
    page = _parse_page(line) if '"error"' in line else None
    return (file_key(page.image), page.page or 1) if page and page.error is not None else None
