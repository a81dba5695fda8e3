import errno
import os
import re
from pathlib import Path

import numpy as np
import pytest

from textdet2.io.folders import list_files, natural_key


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def touch(*names):
        for path in map(Path, names):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()

    return touch


def names(paths):
    return list(map(str, paths))


def test_files_come_in_natural_order_and_the_rest_are_counted(make):
    make("p/10.jpg", "p/2.JPG", "p/a/1.jpg", "p/notes.txt", "p/._2.jpg", "p/.cache/3.jpg", "named")
    listing = list_files(["p", "named"], {".jpg"})
    assert names(listing.files) == ["p/2.JPG", "p/10.jpg", "p/a/1.jpg", "named"]
    assert sorted(names(listing.skipped)) == ["p/._2.jpg", "p/.cache", "p/notes.txt"]


def test_links_are_followed_and_each_folder_is_searched_once(make):
    make("p/z/1.jpg", "elsewhere/2.jpg")
    links = {"a": "z", "z/loop": "..", "more": "../elsewhere", "3.jpg": "z/1.jpg", "v.jpg": "../x"}
    make("x/4.jpg")
    for link, target in links.items():
        Path("p", link).symlink_to(target)
    listing = list_files(["p"], {".jpg"})
    assert names(listing.files) == ["p/3.jpg", "p/more/2.jpg", "p/v.jpg/4.jpg", "p/z/1.jpg"]
    assert not listing.errors


def test_a_locked_folder_and_a_broken_link_are_reported(make, monkeypatch):
    make("p/1.jpg", "p/locked/2.jpg")
    Path("p/drive").symlink_to("unplugged")
    scandir = os.scandir

    def guarded(path):  # File modes would not keep out a test that runs as root.
        if Path(path).name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    listing = list_files(["p"], {".jpg"})
    assert names(listing.files) == ["p/1.jpg"]
    assert listing.errors == ["p/locked: Permission denied", "p/drive: No such file or directory"]


def test_natural_order_compares_numbers_by_value():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("00129a-/."), rng.integers(8))) for _ in range(2000)]

    def parts(text):
        return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", text))]

    assert sorted(texts, key=natural_key) == sorted(texts, key=parts)
