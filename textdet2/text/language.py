"""A prior on spelling: a common word is a likelier reading than a string that is no word.

It only tips doubts, and only among words in the Latin alphabet.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from textdet2.text.charset import ALPHANUMERIC_RUNS

_MAX_ZIPF = 6.0  # or "a" and "of" would win over any short string
_DROP_COST = 9.0  # Many a name or unit is a common word and one letter more.
_LATIN = re.compile("[a-z]")
_ACCENTS = re.compile("[\u0300-\u036f]")


def bare(text: str) -> str:
    """The text in lower case, and without accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text.lower()))


@dataclass(frozen=True)
class WordPrior:
    """The Zipf frequency of `bare` words: the log10 of their uses in a billion."""

    zipf: dict[str, float]

    @classmethod
    def from_shares(cls, shares: Mapping[str, float]) -> "WordPrior":
        """From each word's share of running text."""
        return cls({word: round(math.log10(share) + 9, 1) for word, share in shares.items()})

    @classmethod
    def from_text(cls, text: str) -> "WordPrior":
        """From what `to_text` wrote, and comment lines."""
        zipf: dict[str, float] = {}
        for value, *words in (line.split() for line in text.splitlines() if line[0] != "#"):
            zipf |= dict.fromkeys(words, float(value))
        return cls(zipf)

    def to_text(self) -> str:
        ranked = sorted(self.zipf, key=lambda word: (-self.zipf[word], word))
        bands = groupby(ranked, self.zipf.__getitem__)
        return "".join(f"{value} {' '.join(words)}\n" for value, words in bands)

    def score(self, text: str) -> float:
        """The log-odds, in nats, of a text against an unknown string.

        It is a mean over the text's words, so that cutting a string into short words gains little.
        """
        runs = ALPHANUMERIC_RUNS.findall(bare(text))
        total = sum(len(run) * min(self.zipf.get(run, 0), _MAX_ZIPF) for run in runs)
        return math.log(10) * total / max(sum(map(len, runs)), 1)

    def headroom(self, text: str) -> float:
        """The most by which `rescore` can put a rival above this best-looking reading."""
        return math.log(10) * _MAX_ZIPF - self.score(text) if _LATIN.search(bare(text)) else 0.0

    def rescore(self, rivals: Sequence[str]) -> list[float]:
        """The `score` of rival readings, of which the first is the one that looks best.

        Spelling has no say on digits, so a rival that changes them is ruled out, as is one that
        adds an unknown letter, or a mark that would set a common word apart, as in `C:Make`. Nor
        has it any on other scripts or blank paper: where the first has no Latin letter, all are.
        """
        first = _Makeup.of(rivals[0])

        def merit(text: str) -> float:
            rival = _Makeup.of(text)
            if not first.latin or rival.digits != first.digits or rival.others > first.others:
                return -math.inf
            is_less = len(text) < len(rivals[0]) or rival.special < first.special
            return self.score(text) - _DROP_COST * is_less

        return [self.score(rivals[0]), *map(merit, rivals[1:])]


class _Makeup(NamedTuple):
    """A text's digits, and counts of its other characters."""

    digits: str
    latin: int  # a to z, with or without accents
    special: int  # other letters, such as `ø` and `ı`, whose languages the prior hardly knows
    others: int

    @classmethod
    def of(cls, text: str) -> "_Makeup":
        text = bare(text)
        digits, letters = "".join(filter(str.isnumeric, text)), sum(map(str.isalpha, text))
        latin = len(_LATIN.findall(text))
        return cls(digits, latin, letters - latin, len(text) - len(digits) - letters)
