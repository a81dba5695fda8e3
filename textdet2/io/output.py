"""The file or folder into which a run's results go, and what a resumed run has left to do."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.files import file_key
from textdet2.io.formats.containers import Writer
from textdet2.io.formats.names import image_key
from textdet2.io.journal import Journal
from textdet2.io.ledger import Key, Ledger, count_tracks
from textdet2.io.sources import Remainder

logger = logging.getLogger(__name__)


class Output:
    """Collects results in a journal beside `path`, and writes `path` only in `finish`.

    Args:
        inputs: the run's files, whose order the results take.
        resume: go on from an earlier journal, and add to an earlier output instead of replacing
            it. A page that could not be read is not done, and is tried again.
    """

    def __init__(self, path: Path, writer: Writer, inputs: Iterable[Path], resume: bool) -> None:
        self._path, self._writer, self._resume = path, writer, resume
        self._ledger = Ledger(inputs)
        self._held = self._read_output()
        in_folder = writer.is_folder(path)
        self._journal = Journal(path / "results.partial" if in_folder else Path(f"{path}.partial"))
        try:
            for offset, page in self._journal.recover():
                self._check_earlier(page)
                self._ledger.note(self._key(page), offset, page)
        except BaseException:
            self._journal.close()
            raise

    def remainders(self) -> Iterator[Remainder]:
        """Each input once, less its pages that are done."""
        held: dict[bytes, dict[int, int]] = {}
        for (file, number), page in self._held.items():
            held.setdefault(file, {})[number] = count_tracks(page)
        for file, path in self._ledger.inputs():
            done = self._ledger.done(file) | held.get(file, {})
            tracks = None if self._holds_whole(file) else max(done.values(), default=0)
            yield Remainder(path, frozenset(done), tracks=tracks)

    def earlier(self) -> Iterator[tuple[Page, bool]]:
        """The pages that are done, each with whether it is one of this run's inputs."""
        entries = (e for e in self._ledger.entries() if e.is_read and e.key not in self._held)
        saved = ((entry.key, self._journal.page_at(entry.offset)) for entry in entries)
        for (file, _), page in chain(self._held.items(), saved):
            image = self._ledger.path_of(file)
            yield replace(page, image=str(image or page.image)), image is not None

    def add(self, page: Page) -> None:
        self._ledger.note(self._key(page), self._journal.add(page), page)

    def finish(self) -> None:
        """Writes the output, unless that would replace an earlier one with nothing."""
        held = self._read_output(warn=False)  # The user may have gone on correcting it.
        has_news = any(e.is_read and e.key not in held for e in self._ledger.entries())
        if has_news or not self._path.exists():
            offsets = (e.offset for e in self._ledger.entries() if e.key not in held)
            self._writer.write(map(self._journal.page_at, offsets), self._path, add=self._resume)
        self._journal.close(delete=True)

    def abandon(self) -> str | None:
        """Ends a run that did not finish. Says where its results are, if it has any."""
        count = self._ledger.count_done()
        self._journal.close(delete=not count)
        if not count:
            return None
        return (
            f"stopped; the finished results ({count}) are in {self._journal.path}. "
            "Run again with --resume to go on."
        )

    def _holds_whole(self, file: bytes) -> bool:
        """Whether the output has a file without page numbers, as it has a video's transcript."""
        return (file, 1) in self._held and self._held[file, 1].page is None

    def _check_earlier(self, page: Page) -> None:
        """Refuses to choose for the user between two sets of results."""
        if page.error is not None:
            return
        path, journal = self._path, self._journal.path
        if not self._resume:
            raise InputError(
                f"{journal} holds the results of a run that did not finish; "
                "add --resume to go on from them, or delete it"
            )
        held = self._held.get(key := self._key(page))
        is_transcribed = page.time is not None and self._holds_whole(key[0])
        if is_transcribed or (held and held.text.split() != page.text.split()):
            raise InputError(
                f"{journal} is from a run that was replacing {path}, and they differ on "
                f"{page.image}; move away the one that you do not want to go on from"
            )

    def _key(self, page: Page) -> Key:
        """A relative path counts from the current folder or, failing that, from the output's."""
        beside = self._path.parent / page.image
        is_moved = not os.path.lexists(page.image) and os.path.lexists(beside)
        return file_key(beside if is_moved else page.image), page.page or 1

    def _read_output(self, warn: bool = True) -> dict[Key, Page]:
        """The results that the output keeps."""
        found = self._writer.read(self._path) if self._resume else []
        pages = [page for page in found if page.error is None]
        unnamed = [page for page in pages if not self._writer.has_path(page)]
        namesakes: dict[str, list[Path]] = {}
        for _, image in self._ledger.inputs() if unnamed else ():
            for name in ("", image_key(str(image))):
                namesakes.setdefault(name, []).append(image)
        for page in unnamed:
            first, *others = namesakes.get(image_key(page.image), [Path(page.image)])
            if others:
                raise InputError(
                    f"{self._path} does not say whether it holds {first} or {others[0]}, "
                    "so they cannot be added to it; choose a new output"
                )
            page.image = str(first)
        matched = [page.image for page in unnamed if self._ledger.path_of(file_key(page.image))]
        if matched and warn:
            logger.warning(
                "%s records no paths; going by names, it has %d of the images, such as %s",
                self._path,
                len(matched),
                matched[0],
            )
        return {self._key(page): page for page in pages}
