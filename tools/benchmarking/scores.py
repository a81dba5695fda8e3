"""The accuracy that is printed beside each time."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial

from textdet2.document import Page
from textdet2.io.formats import Labels
from textdet2.io.formats.orientation import to_stored_pixels
from textdet2.metrics import evaluate
from textdet2.metrics.transcripts import comparable, without_punctuation

_TYPOGRAPHY = str.maketrans(dict(zip("‘’“”–−", "''\"\"--", strict=True)))


def score_pages(truth: Labels, pages: list[Page], case_sensitive: bool) -> dict[str, float]:
    """Named scores, from 0 to 1, of results that are in the order of the truth's pages."""
    if truth.crops:
        tally = evaluate(truth.pages, pages, "recognition", ignore_punctuation=True)
        return {"words read": tally.recall}
    if not truth.exif:
        pages = [to_stored_pixels(page, page.image) for page in pages]
    exact = partial(_exact_words, case_sensitive=case_sensitive)
    return {
        "detection F": evaluate(truth.pages, pages, "iou").hmean,
        "end-to-end F": evaluate(truth.pages, pages, "end-to-end", ignore_punctuation=True).hmean,
        "words read": _share_read(truth.pages, pages, _bare_words),
        "exactly": _share_read(truth.pages, pages, exact),
    }


def _share_read(
    truths: list[Page], pages: list[Page], count: Callable[[Page], Counter[str]]
) -> float:
    """The share of true words that appear in their page's result, wherever it puts them."""
    wanted = [*map(count, truths)]
    read = sum((words & count(page)).total() for words, page in zip(wanted, pages, strict=True))
    return read / max(sum(words.total() for words in wanted), 1)


def _bare_words(page: Page) -> Counter[str]:
    texts = (without_punctuation(word).text for word in page.words if not word.ignore)
    return Counter(comparable(text, case_sensitive=False) for text in texts if text)


def _exact_words(page: Page, case_sensitive: bool) -> Counter[str]:
    """Cut at spaces. Only the typographic forms of quotes, dashes and ligatures do not count."""
    text = unicodedata.normalize("NFKC", page.text).translate(_TYPOGRAPHY)
    return Counter((text if case_sensitive else text.upper()).split())
