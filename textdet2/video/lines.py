"""Each track of a video once: its whole text, and when it was seen."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from textdet2.document import Page, Word
from textdet2.video.tracks import PATIENCE
from textdet2.video.votes import weigh

_MAX_WAITING = 1000  # lines that wait for an earlier one to end, such as a logo
_RECENT_WORDS = 200  # of a line that scrolls for ever, only these can still be in view


@dataclass
class VideoLine:
    """A track, and the times of the first and the last frame that have it."""

    track: int
    start: float
    end: float
    words: list[Word] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words if word.text)

    def add(self, words: list[Word]) -> None:
        """Splices in a frame's words, since a line that scrolls is never in view at once."""
        old = self.words[-_RECENT_WORDS:]
        del self.words[-_RECENT_WORDS:]
        a, b = ([word.text for word in side] for side in (old, words))
        for _, i, j, m, n in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
            self.words += max(old[i:j], words[m:n], key=lambda side: sum(map(weigh, side)))


def video_lines(frames: Iterable[Page]) -> Iterator[VideoLine]:
    """The tracks of one video's frames, as `Reader.map` gives them, in order of appearance."""
    lines: dict[int, VideoLine] = {}
    for frame in frames:
        if (time := frame.time) is None:
            continue
        seen = defaultdict(list)
        for word in frame.words:
            if word.track is not None:
                seen[word.track].append(word)
        for track, words in seen.items():
            line = lines.setdefault(track, VideoLine(track, time, time))
            line.end = time
            line.add(words)
        is_crowded = len(lines) > _MAX_WAITING
        for line in list(lines.values()):
            if time - line.end > PATIENCE:
                yield lines.pop(line.track)
            elif not is_crowded:
                break
    yield from lines.values()
