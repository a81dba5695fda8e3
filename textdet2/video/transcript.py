"""Plain text in which a video has a line for each track, instead of a page for each frame."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from textdet2.document import Page
from textdet2.io.formats import WRITERS, plain
from textdet2.io.formats.containers import FileWriter
from textdet2.video.lines import video_lines


def write(pages: Iterable[Page], old: str | None = None) -> Iterator[str]:
    """As `plain.write`, which does all but the videos. Their lines come as their tracks end."""
    pages = iter(pages)
    first = list(islice(pages, 2))
    if len(first) < 2 and all(page.time is None for page in first):
        yield from plain.write(first, old)  # A lone image has no heading.
        return
    yield old or ""
    gap = "\n" if old else ""
    for lead, frames in groupby(_with_leads(chain(first, pages)), lambda pair: pair[0]):
        if text := "".join(plain.write([lead if lead.time is None else Page(lead.image)], "")):
            yield gap + text
            gap = "\n"
        for line in video_lines(frame for _, frame in frames):
            content = " ".join("".join(plain.write([Page("", words=line.words)])).splitlines())
            yield f"{_clock(line.start)} - {_clock(line.end)}  {content}\n"


def _with_leads(pages: Iterable[Page]) -> Iterator[tuple[Page, Page]]:
    """Each page after the first frame of its video or, if it is not a frame, after itself."""
    lead = last = Page("")
    for page in pages:
        goes_on = last.time is not None and page.time is not None and last.time < page.time
        lead, last = lead if goes_on and page.image == last.image else page, page
        yield lead, page


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


TEXT_WRITER = FileWriter(write, WRITERS["text"].read, sees_errors=True)
