"""The readings of one word in many frames, and the text that they agree on."""

from collections import defaultdict

from rapidfuzz.distance import LCSseq

from textdet2.document import Word

_SURE = 0.9  # the chance that all of a reading is right, from which it is taken at its word
_CLEAR = 0.85  # a `text_score`
_STRICTEST, _STRICT, _MIDDLING, _LAX = 0.4, 0.5, 0.65, 0.75
_CUT_WEIGHT = 0.1
_PART_WEIGHT = 0.8


class Ballot:
    """A blurred or half-hidden word loses letters far more often than it gains them, and what is
    left reads well. So longer readings weigh more, and a part votes for the whole too."""

    def __init__(self) -> None:
        self._votes: dict[str, float] = defaultdict(float)
        self._best: dict[str, Word] = {}
        self._sure = ""

    def add(self, word: Word, is_cut: bool) -> None:
        """Counts a reading, which `is_cut` if the word may go on beyond the frame."""
        text = word.text or ""
        self._votes[text] += weigh(word) * len(text) * (_CUT_WEIGHT if is_cut else 1)
        self._best[text] = max(self._best.get(text, word), word, key=weigh)
        if not is_cut and _is_sure_number(word):
            self._sure = text

    def contradicts(self, word: Word) -> bool:
        """Whether it and an earlier reading are both sure numbers, and are rivals.

        Sure readings of letters are not trusted so far: a blurred sign gives many that differ.
        """
        return _is_sure_number(word) and _are_rivals(word.text or "", self._sure)

    @property
    def winner(self) -> Word:
        """The best reading of the text with the most votes."""

        def support(text: str) -> float:
            parts = (votes for part, votes in self._votes.items() if part in text and part != text)
            return self._votes[text] + _PART_WEIGHT * sum(parts)

        return self._best[max(self._votes, key=support)]


def weigh(word: Word) -> float:
    """Its length, much reduced by any doubt."""
    return len(word.text or " ") * (1 if word.text_score is None else word.text_score) ** 4


def tolerance(word: Word, known: Word | None = None) -> float:
    """The `misfit` up to which a reading is taken for a misreading of the `known` one, or of none.

    Noise makes lost letters and doubtful ones, so those are given the most room. A digit, a clear
    reading, and a letter in another's place each speak for a real change, which may be one stroke.
    """
    words = [word] if known is None else [word, known]
    texts = [w.text or "" for w in words]
    is_number = any(map(_has_digits, texts))
    is_rival = _are_rivals(texts[0], texts[-1])
    is_clear = all((w.text_score or 0) >= _CLEAR for w in words)
    if all(map(_has_digits, texts)) and (is_clear or is_rival):
        return _STRICTEST
    if not (is_number or is_rival):
        return _LAX
    return _STRICT if is_clear or (is_number and is_rival) else _MIDDLING


def _are_rivals(first: str, second: str) -> bool:
    """Whether they differ by more than characters that one of them lacks."""
    first, second = _essence(first), _essence(second)
    return LCSseq.similarity(first, second) < min(len(first), len(second))


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_sure_number(word: Word) -> bool:
    text = word.text or ""
    return _has_digits(text) and (word.text_score or 0) ** len(text) >= _SURE


def _essence(text: str) -> str:
    """Case and marks come and go between readings of a word, but in a number they matter."""
    return text if _has_digits(text) else "".join(filter(str.isalpha, text.casefold()))
