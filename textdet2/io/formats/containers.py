"""How a format's results reach the disk: as one file, or as a file a page in a folder or zip."""

import codecs
import sys
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from pathlib import Path

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.files import atomic_write, encode_text, is_stream, read_text
from textdet2.io.formats import icdar
from textdet2.io.formats.index import INDEX, Entry, format_index
from textdet2.io.formats.label_files import LabelFile, open_files, open_zip
from textdet2.io.formats.names import image_name
from textdet2.io.formats.parsing import Log


class Writer(ABC):
    """A result format. An output of None is standard output."""

    @abstractmethod
    def check(self, output: Path | None) -> None:
        """Refuses an output of the wrong kind."""

    @abstractmethod
    def write(self, pages: Iterable[Page], output: Path | None, add: bool = False) -> None:
        """Replaces an output or, with `add`, extends it and keeps all that it holds."""

    @abstractmethod
    def read(self, output: Path) -> list[Page]:
        """The pages of an earlier output, if there is one."""

    def has_path(self, page: Page) -> bool:
        """Whether a page from `read` has its image's path, and not a bare name or none."""
        return bool(page.image)

    def is_folder(self, output: Path) -> bool:
        return False

    def objection(self, page: Page) -> str | None:
        """Why the format cannot hold a page, if it cannot."""
        return None


@dataclass(frozen=True)
class FileWriter(Writer):
    """A format of one text file.

    Attributes:
        format: takes the pages and the text to extend, or None, and gives the whole new text.
        parse: reads a file back.
        sees_errors: `format` also gets the pages that could not be read.
        objects: see `objection`.
    """

    format: Callable[[Iterable[Page], str | None], Iterable[str]]
    parse: Callable[[Path], list[Page]]
    sees_errors: bool = False
    objects: Callable[[Page], str | None] | None = None

    def check(self, output: Path | None) -> None:
        if output is not None and output.is_dir():
            raise InputError(f"{output} is a folder, and this format is one file")

    def write(self, pages: Iterable[Page], output: Path | None, add: bool = False) -> None:
        self.check(output)
        old, mark, newline = _earlier_text(output) if add and output else (None, b"", "\n")
        with nullcontext(sys.stdout.buffer) if output is None else atomic_write(output) as stream:
            stream.write(mark)
            for text in self.format(pages if self.sees_errors else _readable(pages), old):
                stream.write(encode_text(text.replace("\n", newline)))
                stream.flush()

    def read(self, output: Path) -> list[Page]:
        return self.parse(output) if _earlier_text(output)[0] else []

    def objection(self, page: Page) -> str | None:
        return self.objects(page) if self.objects else None


def _earlier_text(path: Path) -> tuple[str, bytes, str]:
    """A file's whole lines, and the byte-order mark and line ending with which it was saved."""
    if not path.exists() or not (text := read_text(path)).strip():
        return "", b"", "\n"
    data = path.read_bytes()
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return text.removesuffix("\n") + "\n", mark, "\r\n" if b"\r\n" in data else "\n"


@dataclass(frozen=True)
class FolderWriter(Writer):
    """The ICDAR formats, whose outlines may have to be `quads`."""

    quads: bool

    def check(self, output: Path | None) -> None:
        if output is None or is_stream(output) or (self.is_folder(output) and output.is_file()):
            raise InputError("this format has a file an image: give a folder or a .zip as output")

    def has_path(self, page: Page) -> bool:
        return page.image != image_name(page.image)

    def is_folder(self, output: Path) -> bool:
        return output.suffix.lower() != ".zip"

    def write(self, pages: Iterable[Page], output: Path | None, add: bool = False) -> None:
        self.check(output)
        assert output is not None
        # A folder keeps its other files even without `add`, and so keeps their entries.
        with ExitStack() as stack:
            old = self._open(output, stack) if add or self.is_folder(output) else []
        entries = {file.name: file.entry for file in old if file.entry}
        files = {}
        taken = [file.name for file in old] if add else []
        for page, name, text in icdar.write(_readable(pages), taken, self.quads):
            entries[name], files[name] = Entry(page.image, page.page), text
        index = format_index(entries)
        files = {INDEX: index, **files} if index else files  # first, as the rest depend on it
        if self.is_folder(output):
            _write_folder(output, files)
        else:  # The earlier files may have been packed again, inside a folder.
            inner = old[0].location.removeprefix(f"{output}/").rpartition("/") if old else ()
            _write_zip(output, files, "".join(inner[:2]), add)

    def read(self, output: Path) -> list[Page]:
        with ExitStack() as stack:
            return icdar.read(self._open(output, stack), Log())

    def _open(self, output: Path, stack: ExitStack) -> list[LabelFile]:
        """The files of an earlier output, which a user may have renamed from `res_` to `gt_`."""
        if self.is_folder(output):
            names = [path.name for path in output.glob("*.txt")]
        elif output.exists():
            with open_zip(output) as archive:
                names = archive.namelist()
        else:
            names = []
        files = stack.enter_context(open_files(output)) if any(map(icdar.is_labels, names)) else []
        return [file for file in files if icdar.is_labels(file.name)]


def _write_folder(folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if INDEX not in files:
        (folder / INDEX).unlink(missing_ok=True)
    for name, text in files.items():
        with atomic_write(folder / name) as stream:
            stream.write(encode_text(text))


def _write_zip(path: Path, files: dict[str, str], folder: str, add: bool) -> None:
    members = {}
    if add and path.exists():
        with open_zip(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
    members |= {encode_text(folder + n).decode(): encode_text(text) for n, text in files.items()}
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in members.items():
            new.writestr(name, data)


def _readable(pages: Iterable[Page]) -> Iterator[Page]:
    return (page for page in pages if page.error is None)
