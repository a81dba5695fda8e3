"""Plain text, for people and pipes. It cannot be read back."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from textdet2.document import Page


def write(pages: Iterable[Page]) -> Iterator[str]:
    """Lines of text, or of coordinates for unread words. Several images each get a heading."""
    pages = iter(pages)
    first = list(islice(pages, 2))
    gap = ""
    for page in chain(first, pages):
        if page.error is not None:
            continue
        lines = [page.text] if page.text else list(_outlines(page))
        if len(first) > 1:
            number = "" if page.page is None else f", page {page.page}"
            lines.insert(0, f"{gap}==> {page.image}{number} <==")
            gap = "\n"
        yield "".join(f"{line}\n" for line in lines)


def _outlines(page: Page) -> Iterator[str]:
    for word in page.words:
        if word.text is None:
            yield " ".join(f"{round(x)},{round(y)}" for x, y in word.polygon.tolist())
