"""Find the entry of a word list that is nearest to a reading."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from textdet2.errors import InputError
from textdet2.text.charset import CharProbs, normalize
from textdet2.text.edit_distance import EditCosts, code_points, fold_case

MAX_ENTRY_LENGTH = 255

_BUCKETS = 64  # characters are counted by their code modulo this
_SHORTLIST_MARGIN = 2
_EDITS_PER_CHARACTER = 0.4
_TIE = 1e-6


class Match(NamedTuple):
    word: str
    distance: float


class Lexicon:
    """A list of words or phrases. Case does not count, and of equals the first wins.

    Counting the characters that a reading and an entry share bounds their distance from below, so
    a search measures only a few entries and still gives the exact answer.

    Args:
        words: the entries. A pair is an entry and the spelling to return for it.
    """

    def __init__(self, words: Iterable[str | tuple[str, str]]) -> None:
        self._spellings: dict[str, str] = {}
        self._known: set[str] = set()
        for word in words:
            entry, spelling = (word, word) if isinstance(word, str) else word
            if key := fold_case(normalize(entry.strip())):
                spelling = normalize(spelling.strip())
                self._spellings.setdefault(key, spelling)
                self._known.add(spelling)
        lengths = np.array([len(key) for key in self._spellings])
        if not len(lengths):
            raise InputError("the lexicon holds no words")
        if lengths.max() > MAX_ENTRY_LENGTH:
            raise InputError(f"a lexicon entry is over {MAX_ENTRY_LENGTH} characters long")
        self._keys = np.array(list(self._spellings), object)
        self._lengths = lengths.astype(np.uint8)
        self._counts = np.zeros((_BUCKETS, len(lengths)), np.uint8)
        owners = np.repeat(np.arange(len(lengths)), lengths)
        np.add.at(self._counts, (code_points("".join(self._spellings)) % _BUCKETS, owners), 1)

    @classmethod
    def from_file(cls, path: str | Path, pairs: bool = False) -> "Lexicon":
        """Load a UTF-8 file with an entry a line. See `from_text`."""
        try:
            return cls.from_text(Path(path).read_text(encoding="utf-8-sig"), str(path), pairs)
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"{path}: the lexicon is not a readable UTF-8 file ({error})"
            ) from None

    @classmethod
    def from_text(cls, text: str, name: str = "lexicon", pairs: bool = False) -> "Lexicon":
        """Parse an entry a line, skipping any opening block of `#` comments.

        With `pairs`, a line is an entry, a space, and the spelling that the entry stands for.
        """
        lines = [" ".join(line.split()) for line in text.strip().split("\n")]
        header = list(takewhile(lambda line: line.startswith("#"), lines))
        if any(" " in line for line in header):  # Otherwise they are entries, such as "#1".
            del lines[: len(header)]
        split = (line.partition(" ") for line in lines)
        try:
            return cls(((a, b or a) for a, _, b in split) if pairs else lines)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def __len__(self) -> int:
        return len(self._keys)

    def match(self, text: str, char_probs: CharProbs | None = None) -> Match:
        """The nearest entry by Levenshtein distance.

        With `char_probs`, the entries within two edits of that one are ranked again by weighted
        edit distance.
        """
        weighted = char_probs is not None and text != ""
        key = fold_case(text if weighted else normalize(text))
        if key in self._spellings and not weighted:
            return Match(self._spellings[key], 0.0)
        bounds = self._plain_bounds(key)
        index, distance = self._nearest(key, bounds)
        if weighted and char_probs is not None:
            costs = EditCosts(text, char_probs)
            index, distance = self._rerank(key, costs, bounds, index, distance + _SHORTLIST_MARGIN)
        return Match(self._spellings[self._keys[index]], float(distance))

    def correct(self, text: str, char_probs: CharProbs | None = None) -> str:
        """The nearest entry if it is within two edits per five characters, or else the text."""
        if text in self._known:
            return text
        word, distance = self.match(
            text, None if fold_case(text) in self._spellings else char_probs
        )
        return word if distance <= _EDITS_PER_CHARACTER * len(text) else text

    def _measure(self, key: str, indices: np.ndarray) -> np.ndarray:
        return cdist([key], self._keys[indices].tolist(), scorer=Levenshtein.distance)[0]

    def _plain_bounds(self, key: str) -> np.ndarray:
        """For each entry, the longer length less the number of characters in common."""
        shared = np.zeros_like(self._lengths)
        for bucket, count in Counter(ord(character) % _BUCKETS for character in key).items():
            shared += self._counts[bucket].clip(0, np.uint8(min(count, MAX_ENTRY_LENGTH)))
        return self._lengths.clip(np.uint8(min(len(key), MAX_ENTRY_LENGTH)), np.uint8(255)) - shared

    def _nearest(self, key: str, bounds: np.ndarray) -> tuple[int, float]:
        """Measure entries in rising order of their bound, while they can still win."""
        best = (np.inf, 0)
        for bound in range(int(bounds.min()), MAX_ENTRY_LENGTH + 1):
            if bound > best[0]:
                break
            rivals = (
                bounds if bound < best[0] else bounds[: best[1]]
            )  # Only earlier ones win a tie.
            indices = np.flatnonzero(rivals == bound)
            if len(indices):
                distances = self._measure(key, indices)
                best = min(best, (int(distances.min()), int(indices[distances.argmin()])))
        return best[1], best[0]

    def _rerank(
        self, key: str, costs: EditCosts, bounds: np.ndarray, nearest: int, radius: float
    ) -> tuple[int, float]:
        to_beat = costs.distances(self._keys[[nearest]])[0] + _TIE
        indices = np.flatnonzero(bounds <= int(radius))
        indices = indices[self._weighted_bounds(costs, indices) <= to_beat]
        indices = indices[self._measure(key, indices) <= radius]
        distances = costs.distances(self._keys[indices])
        best = np.argmax(distances <= distances.min() + _TIE)
        return indices[best], distances[best]

    def _weighted_bounds(self, costs: EditCosts, indices: np.ndarray) -> np.ndarray:
        """An entry pays for its extra length, and for each character that it has no cheap
        stand-in for."""
        extra = self._lengths.take(indices).astype(float) - len(costs.delete)
        bounds = extra.clip(0) * costs.insert.min()
        for delete, replace in zip(costs.delete, costs.replace[:, :-1], strict=True):
            cheap = replace < 0.75 * delete
            buckets = costs.letters[cheap] % _BUCKETS
            absent = np.bitwise_or.reduce(self._counts[buckets]).take(indices) == 0
            bounds += absent * replace[~cheap].min(initial=delete)
        return bounds
