"""The index of a folder with a file an image, for what the files' names cannot say.

It is there only if two images share a name or a file has several pages, so a submission to a
competition holds nothing but results.
"""

import json
from typing import Any, NamedTuple

from textdet2.io.formats.names import image_key, image_name

INDEX = "images.index"


class Entry(NamedTuple):
    image: str
    page: int | None = None


def parse_index(index: dict[str, dict[str, Any]]) -> dict[str, Entry]:
    """The entries by their file's `image_name`, which a change from `res_` to `gt_` keeps."""
    return {image_name(name): Entry(**entry) for name, entry in index.items()}


def format_index(entries: dict[str, Entry]) -> str | None:
    """The index of files by these names, or None if the names say it all."""
    if all(e.page is None and image_key(e.image) == image_key(n) for n, e in entries.items()):
        return None
    index = {name: entry._asdict() for name, entry in entries.items()}
    return json.dumps(index, ensure_ascii=False, indent=1) + "\n"
