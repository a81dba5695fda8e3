"""Which word of a frame is which word of the frames before it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from textdet2.document import Word
from textdet2.geometry.polygons import overlaps, to_shapes
from textdet2.video.motion import word_height
from textdet2.video.tracks import Trace, Track, is_cut

_MAX_GAP = 2.0  # in heights, between the words of a line
_REACH = 0.3  # of the frame: how far a line may move on its own, and be known by its text
_ALIKE = 0.6  # the share of characters by which a word is known
_ANCHORS = 3  # the words of a line that are looked for by their text


def split_lines(words: Sequence[Word]) -> list[list[int]]:
    """The words' indices by `line`, and apart at wide gaps: a row may hold several signs."""
    shapes = to_shapes([word.polygon for word in words])
    lines: list[list[int]] = []
    for i, word in enumerate(words):
        if i and word.line == words[i - 1].line:
            height = max(word_height(w.polygon) for w in words[i - 1 : i + 1])
            if shapely.distance(shapes[i - 1], shapes[i]) <= _MAX_GAP * height:
                lines[-1].append(i)
                continue
        lines.append([i])
    return lines


def match(
    tracks: Sequence[Track], words: Sequence[Word]
) -> tuple[dict[int, Track], dict[int, Trace]]:
    """By a word's index: the track that it lies on, and its twin, the trace of the very same word.

    Also sets each track's `shift`.
    """
    if not (tracks and words):
        return {}, {}
    boxes = _boxes(words)
    fits = {track: _locate(track, words, boxes) for track in tracks}
    track_of = {trace: track for track in tracks for trace in track.traces}
    traces = list(track_of)
    moved = to_shapes([trace.polygon + track.shift for trace, track in track_of.items()])
    old, new, shared = overlaps(moved, shapes := to_shapes([word.polygon for word in words]))
    areas = np.stack([shapely.area(moved)[old], shapely.area(shapes)[new]])
    iou, likeness = shared / (areas.sum(0) - shared), _likeness(traces, words)[old, new]
    affinity = iou * (1 + likeness) * [fits[track_of[traces[t]]] for t in old]
    pairs = [
        (traces[old[k]], int(new[k]), iou[k])
        for k in np.argsort(-affinity, kind="stable")
        if shared[k] > 0.5 * areas[:, k].min()
    ]
    owners = {i: track_of[trace] for trace, i, _ in reversed(pairs)}
    pairs = [(trace, i, overlap) for trace, i, overlap in pairs if track_of[trace] is owners[i]]
    # Two words that are read as one must not vote on either of them.
    partners = Counter(x for t, i, _ in pairs if t.time == owners[i].time for x in (t, i))
    twins: dict[int, Trace] = {}
    taken = set()
    for trace, i, overlap in pairs:
        is_alone = partners[trace] <= 1 and partners[i] <= 1
        is_whole = overlap > 0.5 or trace.is_cut or is_cut(words[i], owners[i].frame)
        is_twin = trace.text == words[i].text or (is_alone and is_whole)
        if is_twin and i not in twins and trace not in taken:
            twins[i] = trace
            taken.add(trace)
    return owners, twins


def _locate(track: Track, words: Sequence[Word], boxes: np.ndarray) -> float:
    """Sets a track's `shift`, and says how well it then fits the words, from 0 to 2.

    It may have stood still, as a caption does; moved with the camera; or gone its own way to where
    one of its longest words is read.
    """
    traces = sorted(track.last_seen, key=lambda trace: -len(trace.text or ""))
    own, likeness = _boxes(traces), _likeness(traces, words)
    expected, reach = np.array([track.drift, (0, 0)]), _REACH * max(track.frame.shape)
    # By each of two corners, since a word that is read in part has only one where it was.
    steps = (boxes - own[:_ANCHORS, None])[likeness[:_ANCHORS] >= _ALIKE].reshape(-1, 2)
    shifts = np.concatenate([expected, steps])
    surprise = np.linalg.norm(shifts[:, None] - expected, axis=2).min(1) / reach
    nearest = surprise.argsort(kind="stable")[: 2 + 4 * _ANCHORS]
    fits = [
        (_iou(own + np.tile(shifts[i], 2), boxes) * (1 + likeness)).max(1).mean()
        * (1 - surprise[i])
        for i in nearest
    ]
    track.shift = shifts[nearest[np.argmax(fits)]]
    return max(fits)


def _boxes(words: Sequence[Word | Trace]) -> np.ndarray:
    return np.array([[*word.polygon.min(0), *word.polygon.max(0)] for word in words])


def _likeness(first: Sequence[Trace], second: Sequence[Word]) -> np.ndarray:
    """For each pair, the share of characters in common."""
    texts = ([(word.text or "").casefold() for word in words] for words in (first, second))
    return cdist(*texts, scorer=Levenshtein.normalized_similarity)


def _iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    a, b = first[:, None], second[None]
    shared = (np.minimum(a, b)[..., 2:] - np.maximum(a, b)[..., :2]).clip(0).prod(2)
    areas = sum((x[..., 2:] - x[..., :2]).prod(2) for x in (a, b))
    return shared / np.maximum(areas - shared, 1e-6)
