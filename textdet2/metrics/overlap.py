"""How the words of one image overlap its detections."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from textdet2.document import Word
from textdet2.geometry.polygons import overlaps, to_shapes


class Pairs(NamedTuple):
    """The truths and detections that overlap, as parallel arrays in file order."""

    truth: np.ndarray
    detection: np.ndarray
    shared: np.ndarray
    truth_area: np.ndarray
    detection_area: np.ndarray

    @classmethod
    def of_shapes(cls, truths: np.ndarray, detections: np.ndarray) -> "Pairs":
        i, j, shared = overlaps(truths, detections)
        return cls(i, j, shared, shapely.area(truths)[i], shapely.area(detections)[j])

    @classmethod
    def of_words(cls, truths: Sequence[Word], detections: Sequence[Word]) -> "Pairs":
        shapes = to_shapes([word.polygon for word in (*truths, *detections)])
        return cls.of_shapes(shapes[: len(truths)], shapes[len(truths) :])

    @property
    def iou(self) -> np.ndarray:
        return self.shared / (self.truth_area + self.detection_area - self.shared)

    def where(self, mask: np.ndarray) -> "Pairs":
        return Pairs(*(column[mask] for column in self))


class Counted(NamedTuple):
    """What is left of an image without its don't-care regions and the detections on them."""

    pairs: Pairs
    truths: int
    detections: int


def set_aside(
    pairs: Pairs, truths: Sequence[Word], detections: Sequence[Word], covered: np.ndarray
) -> Counted:
    """Apply don't-care regions. `covered` marks the pairs whose truth covers enough of their
    detection to excuse it."""
    ignored = np.array([word.ignore for word in truths], bool)
    excused = np.zeros(len(detections), bool)
    excused[pairs.detection[ignored[pairs.truth] & covered]] = True
    kept = pairs.where(~ignored[pairs.truth] & ~excused[pairs.detection])
    return Counted(kept, int((~ignored).sum()), int((~excused).sum()))
