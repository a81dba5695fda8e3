"""Joins capitals that stand one below another, as on a narrow sign, into a word."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from textdet2.document import Word
from textdet2.geometry.bands import rectangle_along, slice_band
from textdet2.geometry.links import chain, find_links
from textdet2.geometry.points import points_to_polygon, word_size
from textdet2.text.charset import CharProbs

_MIN_LETTERS = 3
_MAX_GAP, _GAP_OF_A_LETTER = 0.6, 1.8  # in letter heights
_CLEAR = 0.8  # the least score of a reading that overrules its pieces
# Alone, these cannot be told from a capital.
_AS_CAPITAL = dict(zip("0l|cosuvwxz", "OIICOSUVWXZ", strict=True))
_DOWN = np.array([0.0, 1.0])


class _Stack(NamedTuple):
    """Some of a page's words, from the top down."""

    pieces: list[Word]
    text: str

    @property
    def points(self) -> np.ndarray:
        """The boundary points of a band that runs down through them."""
        band = rectangle_along(np.concatenate([piece.polygon for piece in self.pieces]), _DOWN)
        return slice_band(band, 0, float(word_size(band)[0]), len(self.pieces[0].polygon) // 2)


def join_stacks(words: list[Word], read: Callable[[np.ndarray], Word]) -> list[Word]:
    """The words, with each stack as one. A table's column of letters, and an index, stay apart.

    Args:
        read: gives the word within some boundary points. The detector often misses one letter of
            a stack, so each is read again as a whole.
    """
    for stack in _find_stacks(words, _GAP_OF_A_LETTER):
        if len(stack.text) >= _MIN_LETTERS and _adds_letters(whole := read(stack.points), stack):
            words = _substitute(words, stack.pieces, whole)
    for stack in _find_stacks(words, _MAX_GAP):
        if _is_word(stack.text):
            words = _substitute(words, stack.pieces, _concatenate(stack))
    return words


def _find_stacks(words: Sequence[Word], max_gap: float) -> Iterator[_Stack]:
    texts = [_AS_CAPITAL.get(word.text or "", word.text or "") for word in words]
    capitals = [i for i, t in enumerate(texts) if t.isupper() and not any(map(str.isdigit, t))]
    if len(capitals) < 2:
        return
    bounds = np.array([(word.polygon.min(0), word.polygon.max(0)) for word in words])
    sides = bounds[:, 1] - bounds[:, 0]
    pieces = [i for i in capitals if len(texts[i]) == 1 or sides[i, 1] > 1.5 * sides[i, 0]]
    if len(pieces) < 2:
        return
    # A narrow letter links as if it were square.
    columns = np.stack([_column(bounds[i], sides[i, 1] / len(texts[i])) for i in pieces])
    for run in chain(len(pieces), find_links(columns, max_gap).pairs.tolist()):
        stack = [pieces[i] for i in run]
        is_clear = 2 * sum(texts[i] == words[i].text for i in stack) > len(stack)
        is_apart = len(stack) < 2 or _is_in_rows(stack, bounds) or _is_interrupted(stack, bounds)
        if is_clear and not is_apart:
            yield _Stack([words[i] for i in stack], "".join(texts[i] for i in stack))


def _column(bounds: np.ndarray, width: float) -> np.ndarray:
    x, (top, bottom) = bounds[:, 0].mean(), bounds[:, 1]
    return rectangle_along(np.array([(x - width / 2, top), (x + width / 2, bottom)]), _DOWN)


def _is_in_rows(stack: list[int], bounds: np.ndarray) -> bool:
    """Whether most of its letters are level with some other word."""
    levels, heights = bounds[..., 1].mean(1), np.ptp(bounds[..., 1], axis=1)
    others = np.delete(levels, stack)
    return bool(np.mean([(abs(others - levels[i]) < 0.3 * heights[i]).any() for i in stack]) > 0.7)


def _is_interrupted(stack: list[int], bounds: np.ndarray) -> bool:
    """Whether another word, such as a digit, stands between its letters."""
    others, corners = np.delete(bounds.mean(1), stack, axis=0), bounds[stack].reshape(-1, 2)
    return bool(((corners.min(0) < others) & (others < corners.max(0))).all(1).any())


def _is_word(text: str) -> bool:
    """Whether it is capitals, and not in the order of an index."""
    is_capitals = text.isalpha() and text.isupper()
    return is_capitals and len(text) >= _MIN_LETTERS and sorted(text) != list(text)


def _adds_letters(whole: Word, stack: _Stack) -> bool:
    """Whether a reading is clear, has more letters than the pieces, and keeps most of theirs."""
    text, letters = whole.text or "", sum(map(str.isalpha, stack.text))
    is_clear = _is_word(text) and (whole.text_score or 0) >= _CLEAR
    return is_clear and letters < len(text) and 2 * LCSseq.similarity(text, stack.text) > letters


def _concatenate(stack: _Stack) -> Word:
    return Word(
        points_to_polygon(stack.points),
        stack.text,
        text_score=float(np.mean([piece.text_score or 0 for piece in stack.pieces])),
        char_probs=CharProbs.concatenate([x.char_probs for x in stack.pieces if x.char_probs]),
    )


def _substitute(words: Sequence[Word], pieces: Sequence[Word], whole: Word) -> list[Word]:
    """The words, with `whole` in place of its pieces. It takes their best detection score."""
    whole = replace(whole, score=max(piece.score or 0 for piece in pieces))
    gone = set(map(id, pieces[1:]))
    return [whole if word is pieces[0] else word for word in words if id(word) not in gone]
