"""Joins capitals that stand one below another, as on a narrow sign, into a word."""

from collections.abc import Sequence

import numpy as np

from textdet2.document import Word
from textdet2.geometry.bands import rectangle_along, slice_band
from textdet2.geometry.links import chain, find_links
from textdet2.geometry.points import points_to_polygon, word_size
from textdet2.text.charset import CharProbs

_MIN_LETTERS = 3
_MAX_GAP = 0.6  # in letter heights
# Alone, these cannot be told from a capital.
_AS_CAPITAL = dict(zip("0l|cosuvwxz", "OIICOSUVWXZ", strict=True))
_DOWN = np.array([0.0, 1.0])


def join_stacks(words: list[Word]) -> list[Word]:
    """The words, with each stack as one. A table's column of letters, and an index, stay apart."""
    texts = [_AS_CAPITAL.get(word.text or "", word.text or "") for word in words]
    capitals = [i for i, text in enumerate(texts) if text.isupper() and text.isalpha()]
    if len(capitals) < 2:
        return words
    bounds = np.array([(word.polygon.min(0), word.polygon.max(0)) for word in words])
    sides = bounds[:, 1] - bounds[:, 0]
    pieces = [i for i in capitals if len(texts[i]) == 1 or sides[i, 1] > 1.5 * sides[i, 0]]
    if len(pieces) < 2:
        return words
    # A narrow letter links as if it were square.
    pitches = np.array([sides[i, 1] / len(texts[i]) for i in pieces])
    columns = np.stack(
        [_column(bounds[i], width) for i, width in zip(pieces, pitches, strict=True)]
    )
    joined: dict[int, Word | None] = {}
    for run in chain(len(pieces), find_links(columns, _MAX_GAP).pairs.tolist()):
        stack = [pieces[i] for i in run]
        text = "".join(texts[i] for i in stack)
        is_word = len(stack) > 1 and len(text) >= _MIN_LETTERS and sorted(text) != list(text)
        is_clear = 2 * sum(texts[i] == words[i].text for i in stack) > len(stack)
        if is_word and is_clear and not _is_in_rows(stack, bounds):
            joined |= dict.fromkeys(stack) | {stack[0]: _join([words[i] for i in stack], text)}
    return [word for i, own in enumerate(words) if (word := joined.get(i, own))]


def _column(bounds: np.ndarray, width: float) -> np.ndarray:
    x, (top, bottom) = bounds[:, 0].mean(), bounds[:, 1]
    return rectangle_along(np.array([(x - width / 2, top), (x + width / 2, bottom)]), _DOWN)


def _is_in_rows(stack: list[int], bounds: np.ndarray) -> bool:
    """Whether most of its letters are level with some other word."""
    levels, heights = bounds[..., 1].mean(1), np.ptp(bounds[..., 1], axis=1)
    others = np.delete(levels, stack)
    return bool(np.mean([(abs(others - levels[i]) < 0.3 * heights[i]).any() for i in stack]) > 0.7)


def _join(pieces: Sequence[Word], text: str) -> Word:
    band = rectangle_along(np.concatenate([piece.polygon for piece in pieces]), _DOWN)
    points = slice_band(band, 0, float(word_size(band)[0]), len(pieces[0].polygon) // 2)
    return Word(
        points_to_polygon(points),
        text,
        max(piece.score or 0 for piece in pieces),
        float(np.mean([piece.text_score or 0 for piece in pieces])),
        char_probs=CharProbs.concatenate(
            [piece.char_probs for piece in pieces if piece.char_probs]
        ),
    )
