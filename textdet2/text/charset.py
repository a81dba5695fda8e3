"""The characters that a model can write, and their class indices."""

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textdet2.errors import InputError
from textdet2.text.look_alikes import swaps_into

ALPHANUMERIC_RUNS = re.compile(r"[^\W_]+")
UNKNOWN = "\ufffd"  # stands for a letter that the charset lacks

_ASCII = "".join(map(chr, range(32, 127)))
_LATIN = _ASCII + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿŒœ¡¿°§©®¢£¥€"
_EUROPEAN = "ðþāăąćĉċčďđēėęěĝğġģĥħīįĵķĺļľłńņňŋōőŕŗřśŝşšţťŧūŭůűųŵŷźżžșțəẁẃẅǥǧǩǯʒ"
_VIETNAMESE = "ĩũơư" + "".join(map(chr, range(0x1EA1, 0x1EFA, 2)))
_SYMBOLS = "±×÷µ²³¹½¼¾™•·—«»„ºª‰†¶≤≥≈≠→←Ω₹₺₫"
NAMED_CHARSETS = {
    "ascii": _ASCII,
    "alphanumeric": string.digits + string.ascii_letters,
    "latin": _LATIN,
    "latin-extended": "".join(
        [_LATIN, _EUROPEAN, _EUROPEAN.upper(), "Ÿİı", _VIETNAMESE, _VIETNAMESE.upper()]
    )
    + _SYMBOLS
    + UNKNOWN,
}
# Typographic forms that Unicode's own compatibility mapping leaves apart from the plain ones.
_PLAIN_FORMS = {
    **dict.fromkeys("‘’ʼ′´", "'"),
    **dict.fromkeys("“”″", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    "‚": ",",
    "μ": "µ",
    "∗": "*",
    "∼": "~",
    "⁄": "/",
}


def normalize(text: str) -> str:
    """The one form in which texts are compared: an accented letter is one character."""
    return unicodedata.normalize("NFC", text)


class CharProbs(NamedTuple):
    """For each character of a reading, the probability of every character of the alphabet."""

    alphabet: str
    probs: np.ndarray  # (len(text), len(alphabet))

    @classmethod
    def concatenate(cls, parts: Sequence["CharProbs"]) -> "CharProbs":
        """Those of several readings in a row, over all their alphabets."""
        alphabet = "".join(dict.fromkeys("".join(part.alphabet for part in parts)))
        rows = [np.zeros((len(part.probs), len(alphabet)), np.float32) for part in parts]
        for row, part in zip(rows, parts, strict=True):
            row[:, [*map(alphabet.index, part.alphabet)]] = part.probs
        return cls(alphabet, np.concatenate(rows))


@dataclass(frozen=True)
class Charset:
    """Class 0 is reserved, as CTC's blank or attention's start and end. Characters follow."""

    characters: str

    def __post_init__(self) -> None:
        if not self.characters or len(set(self.characters)) != len(self.characters):
            raise InputError("a charset needs at least one character, and each of them once")

    @classmethod
    def load(cls, name_or_file: str | Path) -> "Charset":
        """One of `NAMED_CHARSETS`, or the characters of a UTF-8 file, less its line breaks."""
        if name_or_file in NAMED_CHARSETS:
            return cls(NAMED_CHARSETS[str(name_or_file)])
        try:
            lines = Path(name_or_file).read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"charset {name_or_file} is neither one of {', '.join(NAMED_CHARSETS)} "
                f"nor a readable UTF-8 file: {error}"
            ) from None
        return cls("".join(dict.fromkeys("".join(map(normalize, lines)))))

    @property
    def size(self) -> int:
        """The number of classes, the reserved one included."""
        return len(self.characters) + 1

    @cached_property
    def _classes(self) -> dict[str, int]:
        return {character: i for i, character in enumerate(self.characters, start=1)}

    def encode(self, text: str) -> list[int] | None:
        """The classes of a text, or None if it has a character from outside the charset."""
        try:
            return [self._classes[character] for character in normalize(text)]
        except KeyError:
            return None

    def transcribe(self, text: str) -> str | None:
        """A label as this charset writes it, or None if it cannot.

        Ligatures, curly quotes and the like become their plain forms. If the charset has `UNKNOWN`,
        that stands for each other letter, except one that is drawn like a Latin letter. Were a
        whole word one `UNKNOWN`, a recognizer would learn to pass over any letter that looks odd.
        """
        known = self._classes
        written: list[str] = []
        for character in normalize(text):
            if character not in known:
                plain = _PLAIN_FORMS.get(character) or unicodedata.normalize("NFKC", character)
                if all(part in known for part in plain):
                    character = plain
                elif UNKNOWN not in known or not _is_script(character):
                    return None
                elif not character.isalnum() and written:  # a combining mark
                    continue
                else:
                    twin = character.translate(swaps_into("LATIN"))
                    character = twin if twin in known else UNKNOWN
            written.append(character)
        return "".join(written)

    def decode(self, classes: Iterable[int]) -> str:
        """The text of some classes, less the reserved one."""
        return "".join(self.characters[i - 1] for i in classes if i)

    def extended(self, texts: Iterable[str]) -> "Charset":
        """This charset, followed by the other characters that the texts use."""
        new = {character for text in texts for character in normalize(text)} - set(self.characters)
        return Charset(self.characters + "".join(sorted(filter(str.isprintable, new))))

    def mask(self, allow: str | None) -> np.ndarray:
        """Which classes a decoder may choose when only the characters in `allow` are wanted."""
        if allow is None:
            return np.ones(self.size, bool)
        allowed = set(normalize(allow))
        if not allowed:
            raise InputError("the set of allowed characters is empty")
        if unknown := "".join(sorted(allowed - set(self.characters))):
            raise InputError(f"the model's charset lacks the allowed characters {unknown!r}")
        return np.array([True, *(character in allowed for character in self.characters)])


def _is_script(character: str) -> bool:
    """Whether it is a letter, an accent, a digit or an East Asian mark, and not a symbol."""
    kind = unicodedata.category(character)[0]
    return kind in "LMN" or (kind == "P" and unicodedata.east_asian_width(character) in "WF")
