"""What a recognizer may write, unpunished, where labels lack case or punctuation."""

import unicodedata
from functools import cache

import numpy as np

from textdet2.text.charset import UNKNOWN, Charset


@cache
def class_maps(charset: Charset) -> np.ndarray:
    """What each class counts as, indexed by [case_sensitive, punctuated, class].

    Some datasets have labels all in capitals, or without punctuation. A recognizer is then not told
    off for the true case or for a comma: small letters count as capitals, and marks as the blank.
    """
    maps = np.tile(np.arange(charset.size), (2, 2, 1))
    for i, character in enumerate(charset.characters, start=1):
        capital = charset.encode(character.upper())
        if capital and len(capital) == 1:
            maps[0, :, i] = capital[0]
        if character != UNKNOWN and unicodedata.category(character)[0] in "PS":
            maps[:, 0, i] = 0
    return maps
