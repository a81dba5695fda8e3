"""Turns the separate readings of a video's frames into readings that agree."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2

from textdet2.document import Page, Word
from textdet2.io.sources import LoadedPage, frame_time
from textdet2.video.tracker import LOOKAHEAD, Tracker, Verdict


def follow[AnyPage: Page](pages: Iterable[tuple[LoadedPage, AnyPage]]) -> Iterator[AnyPage]:
    """The results in order: a frame's with its time, tracks and voted texts, others as they are.

    A picture that stood still was read once, and is given at its first time and its last.
    """
    tracker = Tracker()
    waiting: deque[tuple[AnyPage, int, list[Verdict]]] = deque()
    for loaded, result in pages:
        frame = loaded.frame
        while waiting and (not frame or frame.first_track is not None or len(waiting) > LOOKAHEAD):
            yield from _settle(*waiting.popleft())
        if frame is None or loaded.pixels is None:
            yield result
            continue
        if frame.first_track is not None:
            tracker = Tracker(frame.first_track)
        grey = cv2.cvtColor(loaded.pixels, cv2.COLOR_RGB2GRAY)
        verdicts = tracker.step(result.words, grey, frame_time(frame.last_number))
        waiting.append((result, frame.last_number, verdicts))
    for entry in waiting:
        yield from _settle(*entry)


def _settle[AnyPage: Page](
    result: AnyPage, last_number: int, verdicts: list[Verdict]
) -> Iterator[AnyPage]:
    for number in sorted({result.page or 1, last_number}):
        words = [*map(_voted, result.words, verdicts)]
        yield replace(result, words=words, page=number, time=frame_time(number))


def _voted(word: Word, verdict: Verdict) -> Word:
    label, ballot = verdict
    best, track = ballot.winner, label.final.number
    return replace(
        word, text=best.text, text_score=best.text_score, char_probs=best.char_probs, track=track
    )
