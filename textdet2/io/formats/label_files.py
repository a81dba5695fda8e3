"""Label files on a disk or inside a zip archive, behind one interface."""

import io
import json
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.folders import natural_key
from textdet2.io.formats.index import INDEX, Entry, parse_index
from textdet2.io.formats.names import image_name, path_parts
from textdet2.io.formats.parsing import Log, make_page

LABEL_SUFFIXES = (".txt", ".tsv", ".gt", ".mat", ".xml", ".json", ".jsonl", ".csv", ".hocr")
MAX_FILE_BYTES = 4 << 30

_BYSTANDER = re.compile(
    r"\.|__MACOSX$|(readme|licen[cs]e|classes|fileState)(\.\w+)?$", re.IGNORECASE
)


@dataclass(frozen=True)
class LabelFile:
    """One file.

    Attributes:
        location: what messages call it.
        entry: the image that it labels, if the index of its folder says.
    """

    location: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    entry: Entry | None = None

    def __str__(self) -> str:
        return self.location

    @property
    def name(self) -> str:
        return path_parts(self.location)[-1]

    @property
    def suffix(self) -> str:
        return "." + self.location.rpartition(".")[2].lower()

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def text(self) -> str:
        try:
            return io.TextIOWrapper(io.BytesIO(self.read()), encoding="utf-8-sig").read()
        except UnicodeDecodeError:
            raise InputError(f"{self}: not UTF-8 text; save it as UTF-8") from None

    def lines(self) -> list[str]:
        return self.text().split("\n")

    def rows(self) -> list[str]:
        """The lines, with a spreadsheet's empty rows, which hold only separators, made blank."""
        return [line if line.strip(' \t\xa0,;"') else "" for line in self.lines()]

    def json(self) -> Any:
        try:
            return json.loads(self.text())
        except json.JSONDecodeError as error:
            raise InputError(f"{self}, line {error.lineno}: invalid JSON ({error.msg})") from None


def page_per_file(
    files: Iterable[LabelFile], log: Log, read_words: Callable[[LabelFile], list[Word]]
) -> list[Page]:
    """Read a format in which each file labels the image that it is named after."""

    def read_page(file: LabelFile) -> Page:
        image, page = file.entry or Entry(image_name(file.location))
        return make_page(image, read_words(file), page=page)

    return [page for file in files if (page := log.parse(file, file, read_page)) is not None]


@contextmanager
def open_files(path: Path) -> Generator[list[LabelFile]]:
    """The file itself, or the label files of a folder or zip archive, in natural order.

    Label files may lie in a subfolder, provided that only one subfolder has any.
    """
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_dir():
        yield _indexed([_on_disk(file) for file in _choose(path, _walk(path))])
    elif path.suffix.lower() == ".zip":
        with open_zip(path) as archive:
            names = [name for name in archive.namelist() if _is_label(*name.split("/"))]
            yield _indexed([_member(archive, name) for name in _choose(path, names)])
    else:
        yield [_on_disk(str(path))]


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise InputError(f"{path}: not a zip archive, or a truncated one") from None


def _is_label(*parts: str) -> bool:
    is_wanted = parts[-1] == INDEX or parts[-1].lower().endswith(LABEL_SUFFIXES)
    return is_wanted and not any(map(_BYSTANDER.match, parts))


def _indexed(files: list[LabelFile]) -> list[LabelFile]:
    """The files, less their folder's index, and each with its entry in it."""
    index = next((file for file in files if file.name == INDEX), None)
    if index is None:
        return files
    entries = Log().parse(index, index.json(), parse_index) or {}
    others = (file for file in files if file is not index)
    return [replace(file, entry=entries.get(image_name(file.location))) for file in others]


def _walk(root: Path) -> Iterator[str]:
    """The label files below `root`, not looking below a folder that has some."""
    for folder, subfolders, names in os.walk(root):
        prefix = Path(folder).as_posix()
        labels = [f"{prefix}/{name}" for name in names if _is_label(name)]
        subfolders[:] = [] if labels else [s for s in subfolders if not _BYSTANDER.match(s)]
        yield from labels


def _choose(root: Path, files: Iterable[str]) -> list[str]:
    folders: dict[str, list[str]] = {}
    for file in files:
        folders.setdefault(file.rpartition("/")[0], []).append(file)
    if not folders:
        raise InputError(f"{root}: holds no label files ({', '.join(LABEL_SUFFIXES)})")
    top = min(folders, key=len)
    if top and not all(f"{folder}/".startswith(f"{top}/") for folder in folders):
        listed = ", ".join(sorted(folders)[:8])
        raise InputError(f"{root}: holds labels in several folders; name one of {listed}")
    return sorted(folders[top], key=natural_key)


def _check_size(location: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{location}: larger than the limit of {MAX_FILE_BYTES >> 30} GiB")


def _on_disk(location: str) -> LabelFile:
    def open_file() -> IO[bytes]:
        _check_size(location, Path(location).stat().st_size)
        return Path(location).open("rb")

    return LabelFile(location, open_file)


def _member(archive: zipfile.ZipFile, name: str) -> LabelFile:
    location = f"{archive.filename}/{name}"

    @contextmanager
    def open_member() -> Generator[IO[bytes]]:
        _check_size(location, archive.getinfo(name).file_size)
        try:
            with archive.open(name) as stream:
                yield stream
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise InputError(f"{location}: cannot be unpacked ({error})") from None

    return LabelFile(location, open_member)
