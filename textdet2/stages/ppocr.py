"""A `Recognizer` around a recognition graph of PaddleOCR's."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from textdet2.geometry.crops import crop_word
from textdet2.geometry.points import word_size
from textdet2.runtimes.networks import Networks
from textdet2.stages.recognize import Region
from textdet2.text.charset import Charset, normalize

# These are in pixels of the crop.
_STRIDE = 8  # from one column of the lattice to the next
_WIDTH_STEP, _MAX_WIDTH = 64, 3200


class PPOCRRecognizer:
    """Reads a line at a time, since a lattice of some 18,000 classes is large.

    Args:
        networks: its "recognizer" takes (1, 3, `height`, W) BGR from -1 to 1, and gives
            probabilities.
        entries: the text of each of its classes after the blank.
    """

    link_gap = 2.0
    end_margin = 0.5

    def __init__(self, networks: Networks, height: int, entries: Sequence[str]) -> None:
        self._networks, self._height = networks, height
        characters = ["", *map(_character, entries)]
        firsts: dict[str, int] = {}
        for i, character in enumerate(characters):
            firsts.setdefault(character, i)
        self.charset = Charset("".join(firsts))
        self._kept = np.array([*firsts.values()])
        self._repeats = [(i, firsts[c]) for i, c in enumerate(characters) if firsts[c] != i]

    def __call__(self, regions: Sequence[Region]) -> Iterator[np.ndarray]:
        return (self._read(*region) for region in regions)

    def _read(self, image: np.ndarray, band: np.ndarray) -> np.ndarray:
        length, height = map(float, word_size(band))
        width = min(self._height * length / max(height, 1e-3), _MAX_WIDTH)
        width = _STRIDE * max(round(width / _STRIDE), 2)
        crop = crop_word(image, band, self._height, width)
        # Zeros pad it, as in training. Each new width costs the runtime time and memory.
        padded = _WIDTH_STEP * math.ceil(width / _WIDTH_STEP)
        pixels = np.zeros((1, 3, self._height, padded), np.float32)
        pixels[0, ..., :width] = crop.transpose(2, 0, 1)[::-1] / np.float32(127.5) - 1
        probs = self._networks.run("recognizer", pixels)[0][0]
        probs = probs[: round(len(probs) * width / padded)]
        for repeat, first in self._repeats:
            probs[:, first] += probs[:, repeat]
        return probs.take(self._kept, axis=1)


def _character(entry: str) -> str:
    """The one character that stands for an entry. Sequences, such as flags, count as the blank."""
    if entry.isspace():
        return " "
    return next((form for form in (normalize(entry), entry) if len(form) == 1), "")
