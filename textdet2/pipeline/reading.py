"""Reads words from their boundary points, and again in other ways where it is unsure."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from textdet2.geometry.crops import crop_word
from textdet2.geometry.points import pad_points, word_size
from textdet2.pipeline.networks import Networks
from textdet2.pipeline.rectify import Shapes
from textdet2.text.charset import Charset
from textdet2.text.ctc import Reading, decode_greedy

CROP_HEIGHT = 32
# Few widths, so that crops batch without padding: a word then reads the same in any company.
_WIDTHS = np.array([64, 96, 128, 160, 192, 256, 320, 384, 512, 640, 768, 1024, 1536, 2048])
_WIDTH_PER_ASPECT = 22
_BATCH_COLUMNS = 2048  # the summed width of a batch
_SURE = 0.95  # a reading with this score is not tried again
_PLAUSIBLE_TURN = -6.0  # the logit, against the best turn's, of a turn that is worth reading


class _Attempt(NamedTuple):
    word: int
    turn: int = 0  # its rank in `Shapes`
    stretch: float = 1.0
    margin: float = 0.05


def read_shapes(
    networks: Networks,
    charset: Charset,
    allow: str | None,
    images: list[np.ndarray],
    shapes: Shapes,
) -> list[tuple[np.ndarray, Reading]]:
    """Each word's best reading, with the boundary points that gave it."""
    allowed = charset.mask(allow)

    def read(attempts: list[_Attempt]) -> list[Reading]:
        return _read(networks, charset, allowed, images, shapes, attempts)

    attempts = [_Attempt(word) for word in range(len(images))]
    readings = read(attempts)
    retries = [
        retry
        for word, reading in enumerate(readings)
        if reading.score < _SURE
        for retry in _retries(word, shapes.logits[word])
    ]
    for retry, reading in zip(retries, read(retries), strict=True):
        held = _merit(shapes, attempts[retry.word], readings[retry.word])
        if _merit(shapes, retry, reading) > held:
            attempts[retry.word], readings[retry.word] = retry, reading
    return [(shapes.points[a.word, a.turn], r) for a, r in zip(attempts, readings, strict=True)]


def _retries(word: int, logits: np.ndarray) -> list[_Attempt]:
    retries = [_Attempt(word, stretch=1.4, margin=0.1)]
    return [*retries, _Attempt(word, turn=1)] if logits[1] > _PLAUSIBLE_TURN else retries


def _merit(shapes: Shapes, attempt: _Attempt, reading: Reading) -> float:
    return reading.score + 0.02 * shapes.logits[attempt.word, attempt.turn]


def _read(
    networks: Networks,
    charset: Charset,
    allowed: np.ndarray,
    images: list[np.ndarray],
    shapes: Shapes,
    attempts: list[_Attempt],
) -> list[Reading]:
    points = [pad_points(shapes.points[a.word, a.turn], a.margin) for a in attempts]
    by_width = defaultdict(list)
    for i, attempt in enumerate(attempts):
        by_width[crop_width(points[i], attempt.stretch)].append(i)
    readings: dict[int, Reading] = {}
    for width, members in by_width.items():
        size = _BATCH_COLUMNS // width
        for batch in (members[i : i + size] for i in range(0, len(members), size)):
            crops = [
                crop_word(images[attempts[i].word], points[i], CROP_HEIGHT, width) for i in batch
            ]
            (logits,) = networks.run("reader", np.stack(crops))
            readings.update(zip(batch, decode_greedy(logits, charset, allowed), strict=True))
    return [readings[i] for i in range(len(attempts))]


def crop_width(points: np.ndarray, stretch: float = 1.0) -> int:
    """The width at which to read a word: it follows the word's length, in a few steps."""
    length, height = word_size(points)
    wanted = stretch * max(_WIDTH_PER_ASPECT * length / max(height, 1e-3) + 16, _WIDTHS[0])
    return int(_WIDTHS[min(np.searchsorted(_WIDTHS, wanted), len(_WIDTHS) - 1)])
