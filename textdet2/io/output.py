"""The file or folder into which a run's results go, and what a resumed run has left to do."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.files import file_key
from textdet2.io.formats.containers import Writer
from textdet2.io.formats.names import image_key
from textdet2.io.journal import Journal
from textdet2.io.sources import Remainder

_Key = tuple[bytes, int]  # a file and a page of it

logger = logging.getLogger(__name__)


class Output:
    """Collects results in a journal beside `path`, and writes `path` only in `finish`.

    Args:
        inputs: the run's files, whose order the results take.
        resume: go on from an earlier journal, and add to an earlier output instead of replacing
            it. A page that could not be read is not done, and is tried again.
    """

    def __init__(self, path: Path, writer: Writer, inputs: Sequence[Path], resume: bool) -> None:
        self._path, self._writer, self._resume = path, writer, resume
        self._inputs = {file_key(image): image for image in inputs}
        self._offsets: dict[_Key, int] = {}
        self._saved: set[_Key] = set()
        self._held = self._read_output()
        in_folder = writer.is_folder(path)
        self._journal = Journal(path / "results.partial" if in_folder else Path(f"{path}.partial"))
        try:
            for offset, page in self._journal.recover():
                self._check_earlier(page)
                self._note(page, offset)
        except BaseException:
            self._journal.close()
            raise

    def remainders(self) -> list[Remainder]:
        """Each input once, less its pages that are done."""
        done: dict[bytes, set[int]] = {}
        for file, number in self._held.keys() | self._saved:
            done.setdefault(file, set()).add(number)
        return [Remainder(path, frozenset(done.get(key, ()))) for key, path in self._inputs.items()]

    def earlier(self) -> Iterator[tuple[Page, bool]]:
        """The pages that are done, each with whether it is one of this run's inputs."""
        saved = (key for key in self._offsets if key in self._saved and key not in self._held)
        for key in [*self._held, *saved]:
            page = self._held.get(key) or self._journal.page_at(self._offsets[key])
            image = self._inputs.get(key[0])
            yield replace(page, image=str(image or page.image)), image is not None

    def add(self, page: Page) -> None:
        self._note(page, self._journal.add(page))

    def finish(self) -> None:
        """Writes the output, unless that would replace an earlier one with nothing."""
        held = self._read_output(warn=False)  # The user may have gone on correcting it.
        if self._saved - held.keys() or not self._path.exists():
            ranks = {file: rank for rank, file in enumerate(self._inputs)}
            new = (key for key in self._offsets if key not in held)
            keys = sorted(new, key=lambda key: (ranks.get(key[0], -1), key))
            pages = (self._journal.page_at(self._offsets[key]) for key in keys)
            self._writer.write(pages, self._path, add=self._resume)
        self._journal.close(delete=True)

    def abandon(self) -> str | None:
        """Ends a run that did not finish. Says where its results are, if it has any."""
        self._journal.close(delete=not self._saved)
        if not self._saved:
            return None
        return (
            f"stopped; the finished results ({len(self._saved)}) are in {self._journal.path}. "
            "Run again with --resume to go on."
        )

    def _note(self, page: Page, offset: int) -> None:
        key = self._key(page)
        if page.error is None or key not in self._saved:
            self._offsets[key] = offset
        if page.error is None:
            self._saved.add(key)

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
        held = self._held.get(self._key(page))
        if held and held.text.split() != page.text.split():
            raise InputError(
                f"{journal} is from a run that was replacing {path}, and they differ on "
                f"{page.image}; move away the one that you do not want to go on from"
            )

    def _key(self, page: Page) -> _Key:
        """A relative path counts from the current folder or, failing that, from the output's."""
        beside = self._path.parent / page.image
        is_moved = not os.path.lexists(page.image) and os.path.lexists(beside)
        return file_key(beside if is_moved else page.image), page.page or 1

    def _read_output(self, warn: bool = True) -> dict[_Key, Page]:
        """The results that the output keeps."""
        found = self._writer.read(self._path) if self._resume else []
        pages = [page for page in found if page.error is None]
        unnamed = [page for page in pages if not self._writer.has_path(page)]
        namesakes: dict[str, list[Path]] = {}
        for image in self._inputs.values() if unnamed else ():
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
        matched = [page.image for page in unnamed if file_key(page.image) in self._inputs]
        if matched and warn:
            logger.warning(
                "%s records no paths; going by names, it has %d of the images, such as %s",
                self._path,
                len(matched),
                matched[0],
            )
        return {self._key(page): page for page in pages}
