"""When a reading counts as right: the Robust Reading competitions' rules for transcriptions."""

import re
import unicodedata
from dataclasses import replace

from textdet2.document import Word
from textdet2.text.charset import normalize

SPECIAL_CHARACTERS = "!?.:,*\"()·[]/'"

_SPECIAL_TO_SPACE = str.maketrans(dict.fromkeys(SPECIAL_CHARACTERS, " "))
_DICTIONARY_WORD = re.compile(r"(?:(?![×÷·])[-a-zA-Z\u00c0-\u01bf\u01c4-\u027f\u0386-\u03ff]){3,}")


def accepted_readings(truth: str) -> set[str]:
    """End to end, a truth may lose one special character at its start, its end, or both."""
    starts = (0, 1) if truth[:1] in SPECIAL_CHARACTERS else (0,)
    ends = (None, -1) if truth[-1:] in SPECIAL_CHARACTERS else (None,)
    return {truth[start:end] for start in starts for end in ends}


def dictionary_form(truth: str) -> str | None:
    """The word that word spotting asks for, or None if it makes the truth don't-care."""
    word = re.sub(r"'[sS]$", "", truth).strip("-").translate(_SPECIAL_TO_SPACE).strip()
    return word if _DICTIONARY_WORD.fullmatch(word) else None


def without_punctuation(word: Word) -> Word:
    """The word with only its letters, their accents and its digits."""
    if word.text is None:
        return word
    text, probs = word.text, word.char_probs
    kept = [i for i, character in enumerate(text) if unicodedata.category(character)[0] in "LMN"]
    return replace(
        word,
        text="".join(text[i] for i in kept),
        char_probs=probs and probs._replace(probs=probs.probs[kept]),
    )


def comparable(text: str | None, case_sensitive: bool) -> str:
    text = normalize(text or "")
    return text if case_sensitive else text.upper()
