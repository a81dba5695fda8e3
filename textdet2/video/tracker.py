"""Starts, extends, joins and ends the tracks of one video."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from textdet2.document import Word
from textdet2.video.matching import match, split_lines
from textdet2.video.motion import camera_shift
from textdet2.video.tracks import PATIENCE, Label, Sighting, Track
from textdet2.video.votes import Ballot

LOOKAHEAD = 40  # frames after a frame in which its texts and tracks may still be revised

Verdict = tuple[Label, Ballot]  # a word's track and text, which later frames may revise


class Tracker:
    def __init__(self, first_number: int = 0) -> None:
        self._labels = map(Label, count(first_number))
        self._tracks: list[Track] = []  # the oldest first
        self._frame = np.zeros((0, 0), np.uint8)

    def step(self, words: Sequence[Word], frame: np.ndarray, time: float) -> list[Verdict]:
        """Takes the next grey frame, its words, and the last time at which it is shown."""
        self._advance(frame)
        lines, (owners, twins) = split_lines(words), match(self._tracks, words)
        seen: dict[Track, dict[int, Sighting]] = defaultdict(dict)
        for line in lines:  # A new word belongs to the track of most of its line.
            for track, _ in Counter(owners[i] for i in line if i in owners).most_common(1):
                for i in line:
                    seen[owners.setdefault(i, track)][i] = words[i], twins.get(i)
        ended = {track for track in seen if track.has_changed(seen[track].values(), frame)}
        for line in lines:  # A line that changes in one part is new as a whole.
            if (parts := {owners[i] for i in line if i in owners}) & ended:
                ended |= parts
        for line in lines:
            if fresh := [i for i in line if i not in owners or owners[i] in ended]:
                self._tracks.append(Track(next(self._labels), frame, time, time, line[0] in owners))
                seen[self._tracks[-1]] = {i: (words[i], None) for i in fresh}
        verdicts: dict[int, Verdict] = {}
        for track in seen.keys() - ended:
            ballots = track.extend(seen[track].values(), frame, time)
            verdicts |= {i: (track.label, b) for i, b in zip(seen[track], ballots, strict=True)}
        self._tracks = [t for t in self._tracks if t not in ended and time - t.time <= PATIENCE]
        for line in lines:
            self._join({verdicts[i][0].final for i in line})
        return [verdicts[i] for i in range(len(words))]

    def _advance(self, frame: np.ndarray) -> None:
        if frame.shape != self._frame.shape:
            self._tracks = []
        shift = camera_shift(self._frame, frame) if self._tracks else 0
        for track in self._tracks:
            track.drift += shift
            track.age += 1
        self._frame = frame

    def _join(self, labels: set[Label]) -> None:
        """Makes one track of the parts of a line that were first found apart."""
        first, *others = (track for track in self._tracks if track.label in labels)
        for track in others:
            leeway = 0 if track.is_successor else PATIENCE  # A new value must keep its own time.
            if track.start - first.start <= leeway and track.age < LOOKAHEAD:
                first.traces += track.traces
                track.label.joined = first.label
                self._tracks.remove(track)
