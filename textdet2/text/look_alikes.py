"""The one table of characters that are drawn alike."""

import unicodedata
from functools import cache

# Each column holds characters that no recognizer can tell apart by shape alone.
_ALIKE = {
    "LATIN": "ABCEHIJKMNOPSTXYZaceijopsxyl---",
    "CYRILLIC": "АВСЕНІЈКМ-ОРЅТХУ-асеіјорѕху-ГПФ",
    "GREEK": "ΑΒ-ΕΗΙ-ΚΜΝΟΡ-ΤΧΥΖ-----ορ----ΓΠΦ",
    "DIGIT": "-----1----0----------------1---",
    "MARK": "-----|---------------------|---",
}
_NEARLY_ALIKE = "bhkmnrtuv"  # ь, н, к, м, п, г, т, и and ν, in small print or italics
_DASHES = "–—−"  # Alone, as in a table's empty cell, nothing gives their length a scale.


@cache
def swaps_into(script: str) -> dict[int, str]:
    """A table for `str.translate` that gives each character its twin in a script, if it has one."""
    if script not in _ALIKE:
        return {}
    pairs = (pair for row in _ALIKE.values() for pair in zip(row, _ALIKE[script], strict=True))
    return {ord(old): new for old, new in pairs if "-" not in (old, new)}


def look_alikes(character: str) -> str:
    """The characters that are drawn like this one, and then those drawn like them."""
    columns = ["".join(column).replace("-", "") for column in zip(*_ALIKE.values(), strict=True)]
    near = "".join(column for column in columns if character in column)
    return near + "".join(column for column in columns if set(column) & set(near))


def could_be_other_script(letter: str) -> bool:
    """Whether a Greek or Cyrillic letter may have been read as this Latin one."""
    return letter in _ALIKE["LATIN"] or letter in _NEARLY_ALIKE


@cache
def family_of(character: str) -> str:
    """One character for all that differ from it only by case, accent or being a look-alike."""
    base = "-" if character in _DASHES else unicodedata.normalize("NFD", character)[0]
    return min(base.upper() + look_alikes(base) + look_alikes(base.upper()))
