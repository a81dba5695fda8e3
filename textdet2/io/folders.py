"""Lists the files below folders, and accounts for all that it leaves out."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from textdet2.io.spill import PathList


@dataclass
class Listing:
    """What a search found.

    Attributes:
        files: those with a wanted suffix.
        skipped: other files, and hidden files and folders, in no order.
        errors: a message for each folder that could not be searched.
    """

    files: PathList = field(default_factory=PathList)
    skipped: PathList = field(default_factory=PathList)
    errors: list[str] = field(default_factory=list)


def list_files(
    paths: Iterable[str | os.PathLike[str]], suffixes: Collection[str], skip: Path | None = None
) -> Listing:
    """The paths, with each folder replaced by the files below it: 2.jpg comes before 10.jpg.

    Links are followed, and no folder is searched twice. The subfolder `skip` is not searched.
    """
    listing = Listing()
    for path in map(Path, paths):
        if path.is_dir():
            listing.files.extend(_search(path, suffixes, skip, listing).sorted(natural_key))
        else:
            listing.files.append(path)
    return listing


def natural_key(path: str | Path) -> str:
    """Sorts names by the value of the numbers in them: each gets its length in front."""
    return re.sub(r"0*([0-9]+)", lambda number: f"\0{len(number[1]):c}{number[1]}", str(path))


def _search(root: Path, suffixes: Collection[str], skip: Path | None, listing: Listing) -> PathList:
    found = PathList()
    seen = {os.path.realpath(skip)} - {os.path.realpath(root)} if skip else set()
    folders = deque([root])
    while folders:
        folder = folders.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            subfolders = _scan(folder, suffixes, found, listing.skipped)
        except OSError as error:
            listing.errors.append(f"{folder}: {error.strerror}")
            continue
        for path in sorted(subfolders):
            # Links wait, so that a folder is named by its own path. A broken one is reported.
            (folders.append if path.is_symlink() else folders.appendleft)(path)
    return found


def _scan(
    folder: Path, suffixes: Collection[str], found: PathList, skipped: PathList
) -> list[Path]:
    """Sorts a folder's files into two lists, and gives its subfolders and its other links."""
    subfolders = []
    with os.scandir(folder) as entries:
        for entry in entries:
            path = folder / entry.name
            if entry.name.startswith("."):
                skipped.append(path)
            elif entry.is_dir(follow_symlinks=False) or (
                entry.is_symlink() and not os.path.isfile(path)  # noqa: PTH113 (Path may raise)
            ):
                subfolders.append(path)
            else:
                (found if path.suffix.lower() in suffixes else skipped).append(path)
    return subfolders
