"""The counts from which precision, recall and their harmonic mean are formed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tally:
    """Tallies add up, since every protocol pools its counts over a dataset before dividing.

    Attributes:
        truths, detections: how many of each count, which don't-care ones do not.
        recalled, correct: the credit that each side earned. DetEval gives fractions.
    """

    truths: int = 0
    detections: int = 0
    recalled: float = 0
    correct: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.truths + other.truths,
            self.detections + other.detections,
            self.recalled + other.recalled,
            self.correct + other.correct,
        )

    @property
    def precision(self) -> float:
        return _ratio(self.correct, self.detections)

    @property
    def recall(self) -> float:
        return _ratio(self.recalled, self.truths)

    @property
    def hmean(self) -> float:
        return _ratio(2 * self.precision * self.recall, self.precision + self.recall)

    def scores(self) -> dict[str, float]:
        """Precision, recall and hmean, each from 0 to 1."""
        return {"precision": self.precision, "recall": self.recall, "hmean": self.hmean}


def _ratio(part: float, whole: float) -> float:
    # Two protocols let one detection earn credit twice where labels overlap.
    return min(part / whole, 1.0) if whole else 0.0
