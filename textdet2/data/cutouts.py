"""Words and lines with their surroundings, from which training crops are cut."""

from dataclasses import dataclass, replace

import numpy as np

from textdet2.data.scenes import FULL_TRUST, Scene, Trust
from textdet2.geometry.bands import room_at_ends
from textdet2.geometry.crops import resize
from textdet2.geometry.links import chain, find_links
from textdet2.geometry.points import word_size

MAX_HEIGHT = 48  # Text is kept at this height at most; no crop shows it larger.
MAX_ROOM = 1.2  # in word heights, as are the next two
_CROP_ROOM = 0.2  # Beyond that, a word crop would show only its smeared edge.
_TOUCHING = 0.12  # Labels nearer than this may be pieces of one word, so they make no line.


@dataclass(frozen=True)
class Cutout:
    """A small picture and the N words in it that count: one, or a line's in reading order."""

    image: np.ndarray
    points: np.ndarray  # (N, 2K, 2) boundary points
    texts: list[str | None]
    room: np.ndarray  # (N, 2) heights before and after each word that are free of other text
    ordered: bool = True  # whether the points are known to follow the reading direction
    trust: Trust = FULL_TRUST
    rehearsed: bool = False  # whether LOSS.TEACHER has a say on it

    def part(self, start: int, stop: int) -> "Cutout":
        """The same picture, in which only some of the words count."""
        kept = slice(start, stop)
        return replace(self, points=self.points[kept], texts=self.texts[kept], room=self.room[kept])


def cut_lines(scene: Scene, max_gap: float = 0.0) -> list[Cutout]:
    """The lines that a scene shows, each in a picture of its own.

    Transcribed words within `max_gap` heights of each other share a line, as they do in inference.
    """
    labels = scene.labels.crop(scene.size, min_visible=0.5, min_height=2)
    if not len(labels):
        return []
    limit = MAX_ROOM if scene.trust.outlined else _CROP_ROOM
    reach = max(limit, max_gap)
    room = room_at_ends(list(labels.points), [*labels.polygons, *labels.ignored], reach)
    links = [
        (a, b)
        for (a, b), gap in zip(*find_links(labels.points, max_gap), strict=True)
        if labels.texts[a] and labels.texts[b] and _TOUCHING < gap < 1.5 * room[a, 1] + 0.1
    ]
    reduction = 2 ** max(0, int(np.log2(labels.heights.min() / MAX_HEIGHT)))
    image = scene.pixels(reduction)
    return [
        Cutout(
            *_cut(image, labels.points[line] / reduction),
            [labels.texts[i] for i in line],
            room[line].clip(0, limit),
            bool(labels.ordered[line].all()),
            scene.trust,
        )
        for line in chain(len(labels), links)
    ]


def _cut(image: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    lengths, heights = word_size(points)
    height, span = heights.max(), np.abs(points[-1, -1] - points[0, points.shape[1] // 2])
    along = span / max(np.hypot(*span), 1e-6)
    # The rectifier's crop of a word reaches further than the recognizer's, if the word is long.
    context = 0.2 * np.minimum(high - low, lengths.max()) + 0.35 * height
    margin = np.maximum(context, (MAX_ROOM + 0.2) * height * along)
    size = np.array(image.shape[1::-1])
    low = np.clip(low - margin, 0, size - 1).astype(int)
    high = np.clip(high + margin, low + 1, size).astype(int)
    reduced = np.maximum((high - low) * min(MAX_HEIGHT / height, 1), 1).round().astype(int)
    window = resize(image[low[1] : high[1], low[0] : high[0]], reduced[1], reduced[0])
    return window.copy(), ((points - low) * reduced / (high - low)).astype(np.float32)
