"""Which script a character is of, and the mending of words that were read from two.

No recognizer can tell A from the Cyrillic А by its shape. The other letters of the word can.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from textdet2.text.charset import UNKNOWN
from textdet2.text.look_alikes import could_be_other_script, swaps_into

_LETTERS = re.compile(r"[^\W\d_]+")
_ANY_LETTERS = re.compile(rf"(?:[^\W\d_]|{UNKNOWN})+")
_UNSPACED = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


def settle_script(text: str, alphabet: str) -> str:
    """Puts each run of letters into one script, where swapping look-alikes is enough for that.

    If several scripts would do, the one that most of its letters have already wins. Only letters
    of `alphabet` are written.
    """
    if text.isascii():
        return text
    return _LETTERS.sub(lambda run: _settle(run[0], alphabet), text)


def settle_unknown(words: Sequence[str]) -> list[str]:
    """A line's words, with `UNKNOWN` for the letters that only look Latin.

    Those are look-alikes that touch an unknown letter, and words of them among unknown ones.
    """
    is_mostly_unknown = 2 * sum(UNKNOWN in word for word in words) >= len(words)

    def settle(run: re.Match[str]) -> str:
        is_doubted = is_mostly_unknown or UNKNOWN in run[0]
        is_alike = all(c == UNKNOWN or could_be_other_script(c) for c in run[0])
        return UNKNOWN * len(run[0]) if is_doubted and is_alike else run[0]

    return [_ANY_LETTERS.sub(settle, word) for word in words]


def _settle(word: str, alphabet: str) -> str:
    scripts = [*map(script_of, word)]
    for script in sorted(dict.fromkeys(scripts), key=scripts.count, reverse=True):
        settled = word.translate(swaps_into(script))
        if all(script_of(letter) == script and letter in alphabet for letter in settled):
            return settled
    return word


@cache
def script_of(letter: str) -> str:
    """The first word of its Unicode name: for a letter, "LATIN", "GREEK", "CJK" and so on."""
    return unicodedata.name(letter, "").partition(" ")[0]


def is_unspaced(character: str) -> bool:
    """Whether it is of a script that puts no spaces between words, or is one of their marks."""
    return is_square(character) or script_of(character) in _UNSPACED


@cache
def is_square(character: str) -> bool:
    """Whether it is Chinese or Japanese, and so may stand upright in a column."""
    is_wide = unicodedata.east_asian_width(character) in "WF"
    return is_wide and script_of(character) != "HANGUL" and unicodedata.category(character) != "So"


def is_unknown(text: str) -> bool:
    """Whether a text is of a script that the charset lacks, and has not just one odd letter."""
    return text.count(UNKNOWN) > len(text) / 4
