"""The protocols that match by intersection over union: ICDAR2015's and MSRA-TD500's."""

from collections.abc import Callable, Sequence

from textdet2.document import Word
from textdet2.metrics.overlap import Pairs, set_aside
from textdet2.metrics.tally import Tally


def count_iou(
    truths: Sequence[Word],
    detections: Sequence[Word],
    threshold: float = 0.5,
    is_correct: Callable[[Word, Word], bool] = lambda truth, detection: True,
) -> Tally:
    """ICDAR2015: in file order, each truth takes the first free detection above the threshold.

    A match that `is_correct` rejects, as for a wrong reading, still uses up both sides.
    """
    pairs = Pairs.of_words(truths, detections)
    counted = set_aside(pairs, truths, detections, pairs.shared > 0.5 * pairs.detection_area)
    close = counted.pairs.where(counted.pairs.iou > threshold)
    matches: dict[int, int] = {}
    taken = set()
    for i, j in zip(close.truth.tolist(), close.detection.tolist(), strict=True):
        if i not in matches and j not in taken:
            matches[i] = j
            taken.add(j)
    hits = sum(is_correct(truths[i], detections[j]) for i, j in matches.items())
    return Tally(counted.truths, counted.detections, hits, hits)


def count_td500(
    truths: Sequence[Word], detections: Sequence[Word], threshold: float = 0.5
) -> Tally:
    """MSRA-TD500: any detection at the threshold hits a truth. A difficult one counts if hit."""
    pairs = Pairs.of_words(truths, detections)
    hit = set(pairs.truth[pairs.iou >= threshold].tolist())
    counted = sum(i in hit or not word.ignore for i, word in enumerate(truths))
    return Tally(counted, len(detections), len(hit), len(hit))
