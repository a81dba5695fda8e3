"""What to write: listed words, invented ones and patterns, all within one alphabet."""

import re
import string
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from textdet2.errors import InputError
from textdet2.io.files import read_text
from textdet2.synth.alphabet import alphabet_of, usable
from textdet2.synth.rng import Rng
from textdet2.synth.vocabulary import (
    ENGLISH,
    FIELDS,
    GREEK,
    OTHER_SCRIPTS,
    PATTERNS,
    PUNCTUATION,
    SEPARATORS,
    SUBSCRIPTS,
)
from textdet2.text.charset import UNKNOWN, Charset, normalize
from textdet2.text.script import script_of

MAX_LENGTH = 40

# The share of each topic in running text.
_TOPICS = {
    "word": 64.0,
    "invented": 10.0,
    "random": 4.0,
    "number": 8.0,
    "digits": 2.0,
    "measure": 1.5,
    "price": 3.5,
    "date": 2.5,
    "code": 4.0,
    "address": 3.0,
    "separator": 1.0,
}
_PATTERNS = {topic: patterns.split() for topic, patterns in PATTERNS.items()}
_TYPOGRAPHIC = "‘’“”–−…ﬁﬂ" + SUBSCRIPTS
_PLACEHOLDER = re.compile(r"\{(\w+)\}|[91+AaWw]")
_CASES: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "title": lambda word: word[:1].upper() + word[1:],
    "as listed": str,
}


class Corpus:
    """A source of space-free tokens.

    Args:
        files: UTF-8 word lists or running text. Each file gets an equal share of the words drawn,
            and a word that it repeats comes up more often.
        characters: the alphabet. By default, that of the files with digits and punctuation.
        drawable: keeps, of some characters, those that the fonts can draw.
        texts: UTF-8 prose or source code, from which `passage` quotes.
    """

    def __init__(
        self,
        files: Sequence[str | Path],
        characters: str | None,
        drawable: Callable[[str], str],
        texts: Sequence[str | Path] = (),
    ) -> None:
        lists, passages = (
            [normalize(read_text(file)).split() for file in group] for group in (files, texts)
        )
        characters = characters or alphabet_of(lists + passages)
        self.alphabet = usable(characters.replace(UNKNOWN, ""), drawable)
        # A recognizer that can write UNKNOWN also learns typographic forms and other scripts.
        is_open = UNKNOWN in characters
        charset = Charset(self.alphabet)
        forms = [c for c in _TYPOGRAPHIC if is_open and charset.transcribe(c)]
        self._allowed = frozenset([*self.alphabet, *forms, *GREEK * is_open])
        self.other_scripts = [
            drawn
            for script in OTHER_SCRIPTS
            if is_open and set(self.alphabet).isdisjoint(script) and (drawn := drawable(script))
        ]
        self._passages = [words for words in map(self._writable, passages) if words]
        self._lists = [self._writable(words) for words in lists or [ENGLISH]]
        for file, words in zip(files, self._lists, strict=False):
            if not words:
                raise InputError(f"{file} has no word that the charset and the fonts can write")
        letters = [c for c in self.alphabet if c.isalpha()] or list(self.alphabet)
        self._capitals = [c for c in letters if not c.islower()] or letters
        self._small = [c for c in letters if not c.isupper()] or letters
        is_english = self._allowed.issuperset("aeiou") or self._allowed.issuperset("AEIOU")
        self._ascii = [c for c in self.alphabet if is_english and c.isascii() and c.isalnum()]
        self._accented: dict[str, list[str]] = {}
        for letter in letters:
            if (bare := unicodedata.normalize("NFD", letter)[0]) != letter:
                self._accented.setdefault(bare, []).append(letter)
        # The built-in English cannot show another script, whose words are made up instead.
        self._foreign = [] if files else [c for c in self._small if script_of(c) != "LATIN"]

    def token(self, rng: Rng, case: str, topic: str | None = None) -> str:
        """One token, in a case of "upper", "lower", "title" or "as listed" where that applies.

        `topic` is "word", "digits", "separator" or a key of `PATTERNS`. By default, or if the
        alphabet cannot write the topic, they are mixed as in running text.
        """
        for attempt in range(20):
            text = self._compose(
                rng, case, topic if topic and attempt < 5 else rng.weighted(_TOPICS)
            )
            if self.allows(text):
                return text
        return self._random(rng)

    def passage(self, rng: Rng, count: int) -> list[str]:
        """Up to `count` tokens in a row from the texts; none if there are no texts."""
        if not self._passages:
            return []
        words = rng.choice(self._passages)
        start = rng.randrange(len(words))
        return [word for word in words[start : start + count] if self.allows(word)]

    def allows(self, text: str) -> bool:
        """Whether a token is within the alphabet and the length limit."""
        return len(text) <= MAX_LENGTH and self._allowed.issuperset(text)

    def _compose(self, rng: Rng, case: str, topic: str) -> str:
        if topic == "random":
            return self._random(rng)
        if topic == "digits":
            return _any_number(rng)
        if topic == "separator":
            return rng.choice(SEPARATORS)
        if topic in _PATTERNS:
            text = _PLACEHOLDER.sub(lambda m: self._fill(rng, m), rng.choice(_PATTERNS[topic]))
            return text.upper() if case == "upper" and rng.chance(0.6) else text
        word = self._word(rng) if topic == "word" else self._invented(rng)
        cased = _CASES[case](word)
        forms = (cased, word, word.upper(), word.lower())
        word = next((form for form in forms if self._allowed.issuperset(form)), cased)
        return rng.choice(PUNCTUATION).format(word) if rng.chance(0.11) else word

    def _word(self, rng: Rng) -> str:
        words = rng.choice(self._lists)
        if not words or rng.chance(len(self._foreign) / len(self._small)):
            return "".join(rng.choices(self._foreign or self._small, k=rng.randint(2, 9)))
        return rng.choice(words)

    def _invented(self, rng: Rng) -> str:
        """A name-like word spliced from two others, which no dictionary would predict."""
        head, tail = self._word(rng), self._word(rng).lower()
        word = head[: rng.randint(1, 4)] + tail[-rng.randint(1, 5) :]
        if rng.chance(0.3):
            i = rng.randrange(len(word))
            word = word[:i] + rng.choice(self._accented.get(word[i], self._small)) + word[i + 1 :]
        return word

    def _random(self, rng: Rng) -> str:
        alphabet = rng.choice((self.alphabet, self.alphabet, self._capitals, self._small))
        text = rng.choices(alphabet, k=round(rng.log_uniform(1, 12)))
        if self._ascii and rng.chance(0.8):  # few faces have several rare characters at once
            keep = rng.randrange(len(text))
            text = [
                c if i == keep or c.isascii() else rng.choice(self._ascii)
                for i, c in enumerate(text)
            ]
        return "".join(text)

    def _fill(self, rng: Rng, placeholder: re.Match[str]) -> str:
        match placeholder[0]:
            case "9":
                return rng.choice(string.digits)
            case "1":
                return rng.choice(string.digits[1:])
            case "+":
                return "".join(rng.choices(string.digits, k=rng.randrange(4)))
            case "A":
                return rng.choice(self._word(rng)).upper()
            case "a":
                return rng.choice(self._word(rng)).lower()
            case "W":
                return self._word(rng).capitalize()
            case "w":
                return self._word(rng).lower()
        return rng.choice(FIELDS[placeholder[1]])

    def _writable(self, words: list[str]) -> list[str]:
        either_case = self._allowed | set(self.alphabet.upper() + self.alphabet.lower())
        return [word for word in words if len(word) <= MAX_LENGTH and either_case.issuperset(word)]


def _any_number(rng: Rng) -> str:
    """Up to 20 digits, with runs of one digit, a sign or a decimal mark at times."""
    length, repeat = round(rng.log_uniform(0.7, 20.4)), rng.choice((0, 0, 0, 0.5, 0.9))
    digits = rng.choice(string.digits)
    while len(digits) < length:
        digits += digits[-1] if rng.chance(repeat) else rng.choice("0011" + string.digits)
    if rng.chance(0.45):
        point = 0 if rng.chance(0.35) else max(length - rng.choice((1, 2, 2, 3, 5)), 0)
        whole, (group, mark) = digits[:point], rng.choice((",.", ",.", ",.", ".,", "'."))
        if whole and rng.chance(0.3):
            whole = f"{int(whole):,}".replace(",", group)
        digits = whole + (mark if whole else ".") + digits[point:]
    return rng.choice("---−+") + digits if rng.chance(0.3) else digits
