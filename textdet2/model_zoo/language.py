"""The shipped word frequencies."""

from functools import cache
from pathlib import Path

from textdet2.io.files import read_text
from textdet2.text.language import WordPrior

WORD_PRIOR = Path(__file__).with_name("words.txt")


@cache
def load_word_prior() -> WordPrior:
    return WordPrior.from_text(read_text(WORD_PRIOR))
