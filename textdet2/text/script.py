"""Mends words whose look-alike letters were read from two alphabets, such as Latin and Cyrillic.

No recognizer can tell A from А by its shape. The other letters of the word can.
"""

import re
import unicodedata
from functools import cache

from textdet2.text.look_alikes import swaps_into

_LETTERS = re.compile(r"[^\W\d_]+")


def settle_script(text: str, alphabet: str) -> str:
    """Puts each run of letters into one script, where swapping look-alikes is enough for that.

    If several scripts would do, the one that most of its letters have already wins. Only letters
    of `alphabet` are written.
    """
    if text.isascii():
        return text
    return _LETTERS.sub(lambda run: _settle(run[0], alphabet), text)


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
