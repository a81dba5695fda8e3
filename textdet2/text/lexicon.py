"""Find the entry of a word list that is nearest to a reading."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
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
_CHEAP = 0.7  # any value is right; this one gives the tightest bounds
_SLACK = 1e-3  # more than the rounding error of a bound
_COLUMNS = re.compile(r'\t|[^\W\d_]"?[,;]"?[\d.]*"?$')  # a word, then a tab, a count or nothing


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
        rows = [row for line in text.split("\n") if (row := line.strip())]
        if not pairs and 2 * len(table := [*filter(_COLUMNS.search, rows)]) > len(rows):
            raise InputError(
                f"{name}: has several columns, as in {table[0]!r}; keep only the words"
            )
        lines = [_unquote(" ".join(row.split())) for row in rows]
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
        found = self.match_within(np.inf, text, char_probs)
        assert found is not None
        return found

    def match_within(
        self, limit: float, text: str, char_probs: CharProbs | None = None
    ) -> Match | None:
        """What `match` gives if it is nearer than `limit`, or else None. A limit saves time."""
        costs = EditCosts(text, char_probs) if text and char_probs is not None else None
        key = fold_case(text if costs else normalize(text))
        if costs is None and key in self._spellings:
            return Match(self._spellings[key], 0.0)
        bounds = self._plain_bounds(key)
        distance, index = self._nearest(key, bounds)
        if costs is not None:
            radius = int(distance) + _SHORTLIST_MARGIN
            ceiling = min(limit, costs.distances(self._keys[[index]])[0])
            distance, index = self._rerank(
                key, costs, np.flatnonzero(bounds <= radius), radius, ceiling
            )
        return Match(self._spellings[self._keys[index]], distance) if distance < limit else None

    def correct(self, text: str, char_probs: CharProbs | None = None) -> str:
        """The nearest entry if it is within two edits per five characters, or else the text."""
        if text in self._known:
            return text
        is_entry = fold_case(text) in self._spellings
        limit = _EDITS_PER_CHARACTER * len(text) + _SLACK
        found = self.match_within(limit, text, None if is_entry else char_probs)
        return found.word if found else text

    def _measure(self, key: str, indices: np.ndarray) -> np.ndarray:
        return cdist([key], self._keys[indices].tolist(), scorer=Levenshtein.distance)[0]

    def _plain_bounds(self, key: str) -> np.ndarray:
        """For each entry, the longer length less the number of characters in common."""
        shared = np.zeros_like(self._lengths)
        for bucket, count in Counter(ord(character) % _BUCKETS for character in key).items():
            shared += _clip(self._counts[bucket], 0, count)
        return _clip(self._lengths, len(key), MAX_ENTRY_LENGTH) - shared

    def _nearest(self, key: str, bounds: np.ndarray) -> tuple[float, int]:
        """Measure entries in rising order of their bound, while they can still win."""
        best = (np.inf, 0)
        for bound in range(int(bounds.min()), MAX_ENTRY_LENGTH + 1):
            if bound > best[0]:
                break
            for batch in _batches(np.flatnonzero(bounds == bound)):
                if (bound, batch[0]) > best:
                    break
                distances = self._measure(key, batch)
                best = min(best, (float(distances.min()), int(batch[distances.argmin()])))
        return best

    def _rerank(
        self, key: str, costs: EditCosts, indices: np.ndarray, radius: int, ceiling: float
    ) -> tuple[float, int]:
        """Likewise by weighted distance, among the `indices` that are within `radius` edits."""
        bounds = self._weighted_bounds(costs, indices) - _SLACK
        hopeful = np.flatnonzero(bounds <= ceiling)
        best = (np.inf, 0)
        for batch in _batches(hopeful[np.argsort(bounds[hopeful])]):
            batch = np.sort(indices[batch[bounds[batch] <= best[0]]])
            batch = batch[self._measure(key, batch) <= radius]
            if len(batch):
                distances = costs.distances(self._keys[batch])
                best = min(best, (float(distances.min()), int(batch[distances.argmin()])))
        return best

    def _weighted_bounds(self, costs: EditCosts, indices: np.ndarray) -> np.ndarray:
        """An entry pays for each character that it has no cheap stand-in for, and for its length.

        Insertions number the deletions plus the gain in length, so part of an insertion's cost,
        `shift`, can be charged to those two instead. Deleting is then as dear as replacing.
        """
        shift = min(costs.insert.min(), 1 - costs.delete.min())
        gain = np.arange(MAX_ENTRY_LENGTH + 1) - len(costs.delete)
        by_length = gain * np.where(gain > 0, costs.insert.min(), shift)
        bounds = by_length.astype(np.float32).take(self._lengths.take(indices))
        for delete, replace in zip(costs.delete, costs.replace[:, :-1], strict=True):
            cheap = replace < _CHEAP
            present = np.bitwise_or.reduce(self._counts[costs.letters[cheap] % _BUCKETS])
            price = replace[~cheap].min(initial=min(delete + shift, 1))
            bounds += (present.take(indices) == 0) * np.float32(price)
        return bounds


def _clip(values: np.ndarray, low: int, high: int) -> np.ndarray:
    """Clip bytes without widening them, which would cost several times as much."""
    return values.clip(*np.minimum([low, high], MAX_ENTRY_LENGTH).astype(np.uint8))


def _batches(indices: np.ndarray) -> Iterator[np.ndarray]:
    """Slices of growing size: the first often settles a search."""
    start, size = 0, 128
    while start < len(indices):
        yield indices[start : start + size]
        start, size = start + size, 4 * size


def _unquote(line: str) -> str:
    """A spreadsheet quotes a cell that holds a comma or a quote."""
    return line[1:-1].replace('""', '"') if len(line) > 2 and line[0] == line[-1] == '"' else line
