"""What `textdet2 spot` does with its pages, whatever has read them."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from textdet2.cli.messages import say
from textdet2.cli.signals import exiting_on_sigterm
from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.drawing_folder import DrawingFolder
from textdet2.io.files import is_stream
from textdet2.io.formats import WRITERS
from textdet2.io.output import Output
from textdet2.io.sources import Remainder
from textdet2.video.transcript import TEXT_WRITER

Read = Callable[[Iterable[Remainder]], Iterable[Page]]


class Delivery:
    """Reports, saves and draws the results for some files, as the command's options say."""

    def __init__(self, args: argparse.Namespace, inputs: Iterable[Path]) -> None:
        self._inputs, self._path, self._resume = inputs, args.output, args.resume
        self._writer = TEXT_WRITER if args.format == "text" else WRITERS[args.format]
        self._writer.check(args.output)
        self._is_stream = args.output is None or is_stream(args.output)
        if args.resume and self._is_stream:
            raise InputError("--resume needs an --output file")
        self._drawings = DrawingFolder(args.draw, inputs, args.font) if args.draw else None
        self._failures = 0

    def run(self, read: Read) -> int:
        """Has `read` do what is not yet done, and counts the pages that failed.

        The pages may come in any order.
        """
        with exiting_on_sigterm():
            if self._is_stream:
                pages = self._handled(read(map(Remainder, self._inputs)))
                self._writer.write(pages, self._path)
            else:
                self._save(read)
        return self._failures

    def _save(self, read: Read) -> None:
        output = Output(self._path, self._writer, self._inputs, self._resume)
        try:
            self._draw_missing(output.earlier())
            for page in self._handled(read(output.remainders())):
                output.add(page)
            output.finish()
        except BaseException:
            if note := output.abandon():
                say(note)
            raise

    def _handled(self, pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            page.error = page.error or self._writer.objection(page)
            if page.error is not None:
                self._fail(page.error)
            yield page  # First, so that a failure to draw does not cost the result.
            if self._drawings and page.error is None:
                self._draw(self._drawings, page, self._drawings.take_name(page))

    def _draw_missing(self, earlier: Iterable[tuple[Page, bool]]) -> None:
        if not self._drawings:
            return
        for page, is_input in earlier:
            path = self._drawings.take_name(page)
            if is_input and not path.exists() and all(len(word.polygon) for word in page.words):
                self._draw(self._drawings, page, path)

    def _draw(self, drawings: DrawingFolder, page: Page, path: Path) -> None:
        try:
            drawings.save(page, path)
        except InputError as error:  # The image has changed or gone since it was read.
            self._fail(error)

    def _fail(self, message: object) -> None:
        self._failures += 1
        say(message)
