"""Plain text, for people and pipes. It has no outlines, so it does not load back as labels."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from textdet2.document import Page
from textdet2.io.formats.parsing import make_word

_HEADING = re.compile(r"^==> (.+?)(?:, page (\d+))? <==[ \t]*$", re.MULTILINE)


def write(pages: Iterable[Page], old: str | None = None) -> Iterator[str]:
    """Lines of text, or of coordinates for unread words.

    Each image gets a heading, unless it is the only one and nothing will be added.
    """
    pages = iter(pages)
    first = list(islice(pages, 2))
    gap = "\n" if old else ""
    yield old or ""
    for page in chain(first, pages):
        if page.error is not None:
            continue
        lines = [page.text] if page.text else list(_outlines(page))
        if len(first) > 1 or old is not None or page.page is not None:
            number = "" if page.page is None else f", page {page.page}"
            lines.insert(0, f"{gap}==> {page.image}{number} <==")
            gap = "\n"
        yield "".join(f"{line}\n" for line in lines)


def _outlines(page: Page) -> Iterator[str]:
    for word in page.words:
        if word.text is None:
            yield " ".join(f"{round(x)},{round(y)}" for x, y in word.polygon.tolist())


def read(text: str) -> list[Page]:
    """The pages, each with its text as one word. Text without any heading is one nameless page."""
    opening, *parts = _HEADING.split(text)
    if not parts:
        return [Page("", words=[make_word(None, opening)])]
    return [
        Page(image, words=[make_word(None, body)], page=int(number) if number else None)
        for image, number, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
