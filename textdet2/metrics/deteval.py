"""DetEval (Wolf and Jolion, 2006), as the ICDAR2013 and Total-Text scripts each apply it.

For a truth and a detection, *sigma* is their overlap over the truth's area and *tau* is their
overlap over the detection's. Three passes match one to one, one truth to several detections (a
split), and several truths to one detection (a merge). The scripts' quirks are kept, because
published scores depend on them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from textdet2.document import Word
from textdet2.metrics.overlap import Counted, Pairs, set_aside
from textdet2.metrics.tally import Tally

_PENALTY = 0.8


class _Edge(NamedTuple):
    truth: int
    detection: int
    sigma: float
    tau: float


class _Graph:
    """Overlaps by truth (rows) and by detection (columns), and the credit given so far."""

    def __init__(self, pairs: Pairs, decimals: int | None = None) -> None:
        ratios = pairs.shared / np.array([pairs.truth_area, pairs.detection_area])
        ratios = ratios if decimals is None else ratios.round(decimals)
        self.rows: dict[int, list[_Edge]] = defaultdict(list)
        self.columns: dict[int, list[_Edge]] = defaultdict(list)
        for edge in map(_Edge, pairs.truth.tolist(), pairs.detection.tolist(), *ratios.tolist()):
            self.rows[edge.truth].append(edge)
            self.columns[edge.detection].append(edge)
        self._used_truths: set[int] = set()
        self._used_detections: set[int] = set()
        self._recalled = self._correct = 0.0

    def splits(self, min_tau: float) -> Iterator[list[_Edge]]:
        """For each truth that touches several detections, those that are free and lie on it."""
        for row in self.rows.values():
            if sum(edge.sigma > 0 for edge in row) > 1:
                yield self._free(edge for edge in row if edge.tau >= min_tau)

    def merges(self, min_sigma: float) -> Iterator[list[_Edge]]:
        """For each detection that touches several truths, those that are free and lie in it."""
        for _, column in sorted(self.columns.items()):
            if sum(edge.tau > 0 for edge in column) > 1:
                yield self._free(edge for edge in column if edge.sigma >= min_sigma)

    def match(self, group: Sequence[_Edge], penalty: float = 1.0) -> None:
        """Use up a group. Each member earns `penalty`, or 1 if the group is a single pair."""
        truths, detections = {e.truth for e in group}, {e.detection for e in group}
        credit = penalty if len(group) > 1 else 1.0
        self._recalled += credit * len(truths)
        self._correct += credit * len(detections)
        self._used_truths |= truths
        self._used_detections |= detections

    def tally(self, counted: Counted) -> Tally:
        return Tally(counted.truths, counted.detections, self._recalled, self._correct)

    def _free(self, edges: Iterable[_Edge]) -> list[_Edge]:
        return [
            edge
            for edge in edges
            if edge.truth not in self._used_truths and edge.detection not in self._used_detections
        ]


def count_icdar2013(
    truths: Sequence[Word], detections: Sequence[Word], tr: float = 0.8, tp: float = 0.4
) -> Tally:
    """DetEval on upright bounding boxes. `tr` bounds sigma and `tp` bounds tau."""
    truth_boxes, detection_boxes = _inclusive_boxes(truths), _inclusive_boxes(detections)
    pairs = Pairs.of_shapes(shapely.box(*truth_boxes.T), shapely.box(*detection_boxes.T))
    counted = set_aside(pairs, truths, detections, pairs.shared / pairs.detection_area > tp)
    graph, everything = _Graph(counted.pairs), _Graph(pairs)

    for edge, *others in graph.rows.values():
        rivals = {*everything.rows[edge.truth], *everything.columns[edge.detection]}
        if (
            not others
            and len(graph.columns[edge.detection]) == 1
            and [e for e in rivals if e.sigma >= tr and e.tau >= tp] == [edge]
            and _are_centred(truth_boxes[edge.truth], detection_boxes[edge.detection])
        ):
            graph.match([edge])
    for group in graph.splits(tp):
        if round(sum(edge.sigma for edge in group), 4) >= tr:
            graph.match(group, _PENALTY)
    for group in graph.merges(tr):
        if round(sum(edge.tau for edge in group), 4) >= tp:
            graph.match(group)
    return graph.tally(counted)


def _inclusive_boxes(words: Sequence[Word]) -> np.ndarray:
    """(N, 4) left, top, right, bottom. The last pixel belongs to the box."""
    boxes = [(word.polygon.min(axis=0), word.polygon.max(axis=0) + 1) for word in words]
    return np.array(boxes, float).reshape(-1, 4)


def _are_centred(a: np.ndarray, b: np.ndarray) -> bool:
    twice_distance = np.hypot(*(a[:2] + a[2:] - b[:2] - b[2:]))
    return twice_distance < np.hypot(*(a[2:] - a[:2])) + np.hypot(*(b[2:] - b[:2]))


def count_totaltext(
    truths: Sequence[Word], detections: Sequence[Word], tr: float = 0.7, tp: float = 0.6
) -> Tally:
    """DetEval on polygons. `tr` bounds sigma and `tp` bounds tau."""
    pairs = _buffered_pairs(truths, detections)
    counted = set_aside(pairs, truths, detections, pairs.shared / (pairs.detection_area + 1) > 0.5)
    graph = _Graph(counted.pairs, decimals=2)

    for row in graph.rows.values():
        covering, inside = [e for e in row if e.sigma > tr], [e for e in row if e.tau > tp]
        if (
            len(covering) == len(inside) == 1  # They need not be the same detection.
            and sum(e.sigma > tr for e in graph.columns[covering[0].detection]) == 1
            and sum(e.tau > tp for e in graph.columns[inside[0].detection]) == 1
        ):
            graph.match(covering)
    for group in graph.splits(tp):
        if np.sum([edge.sigma for edge in group]) >= tr:
            graph.match(group, _PENALTY)
    for group in graph.merges(tp):
        if np.sum([edge.tau for edge in group]) >= tp and (len(group) > 1 or group[0].sigma >= tr):
            graph.match(group, _PENALTY)
    return graph.tally(counted)


def _buffered_pairs(truths: Sequence[Word], detections: Sequence[Word]) -> Pairs:
    """The script mends a self-crossing polygon to intersect it, but not to measure it."""
    first, second = (
        np.array([shapely.Polygon(w.polygon if len(w.polygon) > 2 else ()) for w in words], object)
        for words in (truths, detections)
    )
    pairs = Pairs.of_shapes(shapely.buffer(first, 0), shapely.buffer(second, 0))
    pairs = pairs._replace(
        truth_area=shapely.area(first)[pairs.truth],
        detection_area=shapely.area(second)[pairs.detection],
    )
    return pairs.where((pairs.truth_area > 0) & (pairs.detection_area > 0))
