"""A line of text while it stays the same."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from textdet2.document import Word
from textdet2.video.motion import misfit, word_height
from textdet2.video.votes import Ballot, tolerance

PATIENCE = 1.5  # seconds for which a line or a word may go unseen and still be followed

_EDGE = 0.4  # in heights: a word this near the edge of the frame may go on beyond it


@dataclass(eq=False)
class Label:
    """A track's number. It outlives the track and its pixels, and follows it into a longer one."""

    number: int
    joined: "Label | None" = None

    @property
    def final(self) -> "Label":
        return self.joined.final if self.joined else self


class View(NamedTuple):
    """An earlier grey frame, and how far a word has moved between it and its track's `frame`."""

    frame: np.ndarray
    time: float
    shift: np.ndarray


@dataclass(eq=False)
class Trace:
    """A word of a track, as it was last read. Its polygon lies in the track's `frame`.

    Attributes:
        view: the last frame in which it read as its ballot's winner. Comparing a frame only with
            the one before would let a change slip through a blurred frame between two clear ones.
    """

    text: str | None
    polygon: np.ndarray
    is_cut: bool
    time: float
    ballot: Ballot
    view: View


Sighting = tuple[Word, Trace | None]  # a word of a new frame, and its twin


@dataclass(eq=False)
class Track:
    """A line's words over time.

    Attributes:
        frame, time: the grey frame in which it was last seen, and when.
        start, age: when it was first seen, and how many frames ago.
        is_successor: it took the place of a line that changed.
        drift, shift: how far the camera has moved the picture since `frame`, and how far the line
            itself has moved.
    """

    label: Label
    frame: np.ndarray
    time: float
    start: float
    is_successor: bool
    age: int = 0
    traces: list[Trace] = field(default_factory=list)
    drift: np.ndarray = field(default_factory=lambda: np.zeros(2))
    shift: np.ndarray = field(default_factory=lambda: np.zeros(2))

    @property
    def last_seen(self) -> list[Trace]:
        return [trace for trace in self.traces if trace.time == self.time]

    def has_changed(self, sightings: Collection[Sighting], frame: np.ndarray) -> bool:
        """Looks at the pixels wherever a word has come, gone, or is read differently.

        The likeness of two readings cannot tell a misreading from a counter's next value.
        """
        gone, latest = set(self.last_seen), View(self.frame, self.time, np.zeros(2))
        suspects = []
        for word, twin in sightings:
            if twin is None:
                suspects.append((latest, word.polygon, tolerance(word)))
                continue
            if twin.ballot.contradicts(word) and not is_cut(word, frame):
                return True
            known = twin.ballot.winner
            if word.text is None or word.text != known.text:
                suspects.append((twin.view, word.polygon, tolerance(word, known)))
            if word.text in (known.text, twin.text):
                gone.discard(twin)
        suspects += [(latest, t.polygon + self.shift, tolerance(t.ballot.winner)) for t in gone]
        return any(
            misfit(view.frame, frame, polygon, view.shift + self.shift) > limit
            for view, polygon, limit in suspects
        )

    def extend(
        self, sightings: Collection[Sighting], frame: np.ndarray, time: float
    ) -> list[Ballot]:
        """Moves on to a frame, and gives the ballots to which its words were added."""
        for trace in self.traces:
            trace.polygon = trace.polygon + self.shift
            trace.view = trace.view._replace(shift=trace.view.shift + self.shift)
        seen = []
        for word, twin in sightings:
            ballot, cut = twin.ballot if twin else Ballot(), is_cut(word, frame)
            ballot.add(word, cut)
            view = View(frame, time, np.zeros(2))
            if twin and word.text != ballot.winner.text and time - twin.view.time <= PATIENCE:
                view = twin.view
            seen.append(Trace(word.text, word.polygon, cut, time, ballot, view))
        renewed = {twin for _, twin in sightings}
        unseen = [t for t in self.traces if t not in renewed and time - t.time <= PATIENCE]
        self.traces, self.frame, self.time, self.drift = seen + unseen, frame, time, np.zeros(2)
        return [trace.ballot for trace in seen]


def is_cut(word: Word, frame: np.ndarray) -> bool:
    """Whether the frame's edge is at one of its ends. A line may well run along an edge."""
    axis = np.ptp(word.polygon, axis=0).argmax() if len(word.text or "") > 2 else 0
    along, margin = word.polygon[:, axis], _EDGE * word_height(word.polygon)
    return bool(along.min() < margin or along.max() > frame.shape[1 - axis] - margin)
