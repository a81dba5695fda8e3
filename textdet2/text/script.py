"""Mends words whose look-alike letters were read from two alphabets, such as Latin and Cyrillic.

No reader can tell A from А by its shape. The other letters of the word can.
"""

import re
import unicodedata
from functools import cache

# Each column holds the letters that are drawn alike.
_ALIKE = {
    "LATIN": "ABCEHIJKMNOPSTXYZaceijopsxy---",
    "CYRILLIC": "АВСЕНІЈКМ-ОРЅТХУ-асеіјорѕхуГПФ",
    "GREEK": "ΑΒ-ΕΗΙ-ΚΜΝΟΡ-ΤΧΥΖ-----ορ---ΓΠΦ",
}
_LETTERS = re.compile(r"[^\W\d_]+")


def settle_script(text: str, alphabet: str) -> str:
    """Puts each run of letters into one script, where swapping look-alikes is enough for that.

    If several scripts would do, the one that most of its letters have already wins. Only letters
    of `alphabet` are written.
    """
    if text.isascii():
        return text
    return _LETTERS.sub(lambda run: _settle(run[0], alphabet), text)


def look_alikes(letter: str) -> str:
    """The letters of each script that are drawn like this one."""
    return "".join(letter.translate(_swaps(script)) for script in _ALIKE)


def _settle(word: str, alphabet: str) -> str:
    scripts = [*map(script_of, word)]
    for script in sorted(dict.fromkeys(scripts), key=scripts.count, reverse=True):
        settled = word.translate(_swaps(script))
        if all(script_of(letter) == script and letter in alphabet for letter in settled):
            return settled
    return word


@cache
def script_of(letter: str) -> str:
    """The first word of its Unicode name: for a letter, "LATIN", "GREEK", "CJK" and so on."""
    return unicodedata.name(letter, "").partition(" ")[0]


@cache
def _swaps(script: str) -> dict[int, str]:
    if script not in _ALIKE:
        return {}
    pairs = (pair for row in _ALIKE.values() for pair in zip(row, _ALIKE[script], strict=True))
    return {ord(old): new for old, new in pairs if "-" not in (old, new)}
