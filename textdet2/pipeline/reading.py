"""Reads words from their boundary points, and turned another way where it is unsure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textdet2.geometry.crops import crop_word
from textdet2.geometry.points import height_share, pad_points, word_size
from textdet2.geometry.tps import extend_word
from textdet2.pipeline.ctc import CTCDecoder, Decoding, Reading, softmax
from textdet2.pipeline.networks import Networks
from textdet2.pipeline.rectify import Shapes

CROP_HEIGHT = 32
# Few widths, so that crops batch without padding: a word then reads the same in any company.
_WIDTHS = np.array([64, 96, 128, 160, 192, 256, 320, 384, 512, 640, 768, 1024, 1536, 2048])
_WIDTH_PER_ASPECT = 22
_BATCH_COLUMNS = 2048  # the summed width of a batch
_MARGIN = 0.05  # around a word, in its heights
_SURE = 0.9  # a reading with this score is not tried again
_PLAUSIBLE_TURN = -6.0  # the logit, against the best turn's, of a turn that is worth reading
_SCORE_WEIGHT = 10.0  # in nats. By merit alone, a crop would win by showing nothing.


class _Attempt(NamedTuple):
    """One way to crop a word."""

    word: int
    points: np.ndarray
    turn_logit: float = 0.0


class ReadWord(NamedTuple):
    """A word's best reading, the boundary points that gave it, and where along them its spaces
    lie, as shares of their length."""

    points: np.ndarray
    reading: Reading
    spaces: np.ndarray


@dataclass(frozen=True)
class CropReader:
    """The reader network and its decoder, on words that each come with their image.

    `end_margin` is that of `Settings`.
    """

    networks: Networks
    decoder: CTCDecoder
    end_margin: float = 0.0

    def read(self, images: Sequence[np.ndarray], shapes: Shapes) -> list[ReadWord]:
        firsts = [_Attempt(word, points[0]) for word, points in enumerate(shapes.points)]
        best = list(zip(firsts, self._read(images, firsts), strict=True))
        retries = [
            _Attempt(word, shapes.points[word, 1], shapes.logits[word, 1])
            for word, (_, decoding) in enumerate(best)
            if decoding.reading.score < _SURE and (shapes.logits[word, 1:2] > _PLAUSIBLE_TURN).any()
        ]
        for retry, decoding in zip(retries, self._read(images, retries), strict=True):
            if _merit(retry, decoding) > _merit(*best[retry.word]):
                best[retry.word] = retry, decoding
        return [
            ReadWord(attempt.points, decoding.reading, self._along_word(attempt, decoding.spaces))
            for attempt, decoding in best
        ]

    def space_probs(self, images: Sequence[np.ndarray], points: Sequence[np.ndarray]) -> np.ndarray:
        """How likely each piece of text is to hold a space; 1 if the charset cannot say."""
        probs = np.ones(len(points))
        if space := self.decoder.charset.encode(" "):
            for batch, logits in self._run(images, [_Attempt(*pair) for pair in enumerate(points)]):
                probs[batch] = softmax(logits)[..., space[0]].max(1)
        return probs

    def _along_word(self, attempt: _Attempt, places: list[float]) -> np.ndarray:
        """Takes shares of a crop's width to shares of the word in it, which lacks the margins."""
        if not places:
            return np.zeros(0)
        margin = (_MARGIN + self.end_margin) * height_share(attempt.points)
        return np.array(places) * (1 + 2 * margin) - margin

    def _read(self, images: Sequence[np.ndarray], attempts: list[_Attempt]) -> list[Decoding]:
        decodings: dict[int, Decoding] = {}
        for batch, logits in self._run(images, attempts):
            decodings.update(zip(batch, self.decoder(logits), strict=True))
        return [decodings[i] for i in range(len(attempts))]

    def _run(
        self, images: Sequence[np.ndarray], attempts: list[_Attempt]
    ) -> Iterator[tuple[list[int], np.ndarray]]:
        """The indices of some attempts of one width, and their logits, batch by batch."""
        if not attempts:
            return
        points = np.stack([attempt.points for attempt in attempts])
        points = pad_points(extend_word(points, self.end_margin, self.end_margin), _MARGIN)
        widths = crop_width(points)
        for width in np.unique(widths).tolist():
            members = np.flatnonzero(widths == width).tolist()
            size = _BATCH_COLUMNS // width
            for batch in (members[i : i + size] for i in range(0, len(members), size)):
                crops = [
                    crop_word(images[attempts[i].word], points[i], CROP_HEIGHT, width)
                    for i in batch
                ]
                yield batch, self.networks.run("reader", np.stack(crops))[0]


def crop_width(points: np.ndarray, stretch: float = 1.0) -> np.ndarray:
    """The width at which to read each word: it follows the word's length, in a few steps."""
    length, height = word_size(points)
    wanted = np.maximum(_WIDTH_PER_ASPECT * length / np.maximum(height, 1e-3) + 16, _WIDTHS[0])
    return _WIDTHS.take(np.searchsorted(_WIDTHS, stretch * wanted), mode="clip")


def _merit(attempt: _Attempt, decoding: Decoding) -> float:
    return decoding.merit + _SCORE_WEIGHT * decoding.reading.score + attempt.turn_logit
