"""Lists the files below folders, and accounts for all that it leaves out."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Listing:
    """What a search found.

    Attributes:
        files: those with a wanted suffix.
        skipped: other files, and hidden files and folders.
        errors: a message for each folder that could not be searched.
    """

    files: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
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
            listing.files += sorted(_search(path, suffixes, skip, listing), key=natural_key)
        else:
            listing.files.append(path)
    return listing


def natural_key(path: str | Path) -> str:
    """Sorts names by the value of the numbers in them: each gets its length in front."""
    return re.sub(r"0*([0-9]+)", lambda number: f"\0{len(number[1]):c}{number[1]}", str(path))


def _search(
    root: Path, suffixes: Collection[str], skip: Path | None, listing: Listing
) -> list[Path]:
    found: list[Path] = []
    seen = {os.path.realpath(skip)} - {os.path.realpath(root)} if skip else set()
    folders = deque([root])
    while folders:
        folder = folders.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            listing.errors.append(f"{folder}: {error.strerror}")
            continue
        for entry in entries:
            path = folder / entry.name
            if entry.name.startswith("."):
                listing.skipped.append(path)
            elif entry.is_dir(follow_symlinks=False):
                folders.appendleft(path)
            elif entry.is_symlink() and not os.path.isfile(path):  # noqa: PTH113 (Path may raise)
                # Links wait, so that a folder is named by its own path. A broken one is reported.
                folders.append(path)
            else:
                (found if path.suffix.lower() in suffixes else listing.skipped).append(path)
    return found
