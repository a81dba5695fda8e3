"""From bands in images to what each might say."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from textdet2.geometry.crops import CROP_HEIGHT, Crop, ideal_width, round_width
from textdet2.runtimes.networks import Networks
from textdet2.text.charset import Charset

_BATCH_SHARE = 0.06  # of the runtime's `batch_pixels`
_WIDER = 1.4
_CROWDED = 6  # columns from a digit to the second after it
_RUN = re.compile(r"(?=(\d)\1\1)")


class Region(NamedTuple):
    """Text to read: an image, and a band in it."""

    image: np.ndarray
    band: np.ndarray


class Recognizer(Protocol):
    """Reads regions, each to a *lattice*: (T, classes) CTC probabilities, evenly along the band.

    Attributes:
        link_gap: it reads words this near, in their heights, as one line; at 0, one at a time.
        end_margin: it is shown this many heights past each end.
    """

    @property
    def charset(self) -> Charset: ...

    @property
    def link_gap(self) -> float: ...

    @property
    def end_margin(self) -> float: ...

    def __call__(self, regions: Sequence[Region]) -> Iterable[np.ndarray]: ...


@dataclass(frozen=True)
class CropRecognizer:
    """A `Recognizer` whose network takes straight crops. Those of one width share a call."""

    networks: Networks
    charset: Charset
    link_gap: float
    end_margin: float
    columns_per_height: float

    def __call__(self, regions: Sequence[Region]) -> list[np.ndarray]:
        lattices = self._read(regions, self.columns_per_height)
        crowded = [i for i, lattice in enumerate(lattices) if self._is_crowded(lattice)]
        wider = self._read([regions[i] for i in crowded], _WIDER * self.columns_per_height)
        for i, lattice in zip(crowded, wider, strict=True):
            lattices[i] = lattice
        return lattices

    def _read(self, regions: Sequence[Region], columns_per_height: float) -> list[np.ndarray]:
        crops = [
            Crop(image, band, CROP_HEIGHT, round_width(ideal_width(band, columns_per_height)))
            for image, band in regions
        ]
        lattices: dict[int, np.ndarray] = {}
        for batch, (logits,) in self.networks.run_crops("recognizer", crops, _BATCH_SHARE):
            lattices.update(zip(batch, softmax(logits), strict=True))
        return [lattices[i] for i in range(len(regions))]

    def _is_crowded(self, lattice: np.ndarray) -> bool:
        """Whether a run of one digit is packed so close that more of it could not be written.

        CTC needs a blank column between repeats, and a narrow 1 may not fill two columns.
        """
        text, starts = best_path(lattice, self.charset)
        firsts = (run.start() for run in _RUN.finditer(text))
        return any(starts[i + 2] - starts[i] <= _CROWDED for i in firsts)


def best_path(lattice: np.ndarray, charset: Charset) -> tuple[str, np.ndarray]:
    """The likeliest character of each column, as a text, and the column at which each starts."""
    best = lattice.argmax(1)
    columns = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
    return charset.decode(best[columns].tolist()), columns


def softmax(logits: np.ndarray) -> np.ndarray:
    """Along the last axis, in place. SciPy's would slow every start by its import."""
    logits -= logits.max(-1, keepdims=True)
    np.exp(np.maximum(logits, -60, out=logits), out=logits)  # Subnormal numbers would be slow.
    logits /= logits.sum(-1, keepdims=True)
    return logits
