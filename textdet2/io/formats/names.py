"""Tell which image a name stands for, whether it is a path or the name of a label file."""

import operator
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from textdet2.document import Page
from textdet2.io.sources import SUFFIXES
from textdet2.text.charset import normalize

IMAGE_SUFFIX = f"(?:{'|'.join(map(re.escape, sorted(SUFFIXES)))})"

# Labelling tools seldom open these, so a label means the converted copy beside one.
_ORIGINALS = (".pdf", ".heic", ".heif", ".hif")
_DECORATED = re.compile(
    rf"(?:poly_gt_|gt_|res_|voc_)*(.+?)(?:{IMAGE_SUFFIX})?(?:\.(?:txt|csv|gt|mat|xml|json))?",
    re.IGNORECASE | re.DOTALL,
)


def path_parts(path: str) -> list[str]:
    """The components of a path written on any system."""
    return path.replace("\\", "/").split("/")


def image_name(path: str) -> str:
    """`img_1` for `photos/img_1.jpg`, `gt_img_1.txt`, `res_img_1.txt` and `img_1.jpg.txt`."""
    match = _DECORATED.fullmatch(path_parts(path)[-1])
    return match[1] if match else path


def image_key(path: str) -> str:
    """The image name in a form to compare: case, accent encoding and zero padding do not count."""
    name = normalize(image_name(path)).casefold()
    return name.lstrip("0") or "0" if name.isdigit() else name


def closest_paths(path: str, candidates: Sequence[str]) -> list[str]:
    """Of several paths with the same key, those whose ending agrees longest with `path`."""
    if len(candidates) < 2:
        return list(candidates)
    wanted = path_parts(path)[::-1]

    def agreement(candidate: str) -> tuple[int, bool, bool, bool, bool]:
        parts = path_parts(candidate)[::-1]
        folders = sum(takewhile(bool, map(operator.eq, parts[1:], wanted[1:])))
        same_name = image_name(candidate) == image_name(path)
        is_plain = not candidate.lower().endswith(_ORIGINALS)
        return folders, parts[0] == wanted[0], same_name, parts == wanted, is_plain

    scores = list(map(agreement, candidates))
    best = max(scores)
    return [candidate for candidate, score in zip(candidates, scores, strict=True) if score == best]


class UniqueNames:
    """Names for files made from images, which differ even where the images' names do not."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._repeats = dict.fromkeys(map(image_key, taken), 1)

    def take(self, page: Page) -> str:
        stem = name = image_name(page.image) + (f"-p{page.page}" if (page.page or 1) > 1 else "")
        while image_key(name) in self._repeats:
            self._repeats[image_key(stem)] += 1
            name = f"{stem}-{self._repeats[image_key(stem)]}"
        self._repeats[image_key(name)] = 1
        return name
