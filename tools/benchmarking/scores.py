"""The accuracy that is printed beside each time."""

from collections import Counter

from textdet2.document import Page
from textdet2.io.formats import Labels
from textdet2.io.formats.orientation import to_stored_pixels
from textdet2.metrics import evaluate
from textdet2.metrics.transcripts import comparable, without_punctuation


def score_pages(truth: Labels, pages: list[Page]) -> dict[str, float]:
    """Named scores, from 0 to 1, of results that are in the order of the truth's pages."""
    if truth.crops:
        tally = evaluate(truth.pages, pages, "recognition", ignore_punctuation=True)
        return {"words read": tally.recall}
    if not truth.exif:
        pages = [to_stored_pixels(page, page.image) for page in pages]
    return {
        "detection F": evaluate(truth.pages, pages, "iou").hmean,
        "end-to-end F": evaluate(truth.pages, pages, "end-to-end", ignore_punctuation=True).hmean,
        "words read": _share_read(truth.pages, pages),
    }


def _share_read(truths: list[Page], pages: list[Page]) -> float:
    """The share of true words that appear in their page's result, wherever it puts them."""
    wanted = [*map(_count_words, truths)]
    read = sum(
        (words & _count_words(page)).total() for words, page in zip(wanted, pages, strict=True)
    )
    return read / max(sum(words.total() for words in wanted), 1)


def _count_words(page: Page) -> Counter[str]:
    texts = (without_punctuation(word).text for word in page.words if not word.ignore)
    return Counter(comparable(text, case_sensitive=False) for text in texts if text)
