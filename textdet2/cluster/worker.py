"""The part that runs in a Dask worker."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import uuid4

import cv2

from textdet2.document import Page
from textdet2.errors import InputError, MissingDependencyError, import_extra
from textdet2.io.sources import Remainder
from textdet2.reader import Reader, Task

_LOADING = threading.Lock()  # so that a worker's threads wait for one model, and load no others


@dataclass(frozen=True)
class Recipe:
    """`Reader`'s arguments. Copies of a recipe are equal, but the next run's is not: its files may
    have changed. A pickled `Reader` would not do, as the client would have to load it too."""

    arguments: dict[str, Any] = field(compare=False)
    run: str = field(default_factory=lambda: uuid4().hex)


def read_files(
    recipe: Recipe, files: list[Remainder], task: Task, frame_rate: float
) -> list[list[Page]]:
    """Each file's pages. The files' names must differ."""
    with _LOADING:
        reader = _load(recipe)
    pages: dict[str | None, list[Page]] = {file.name: [] for file in files}
    for result in reader.map(files, task, frame_rate=frame_rate):
        for word in result.words:
            word.char_probs = None  # most of a result's bytes, and never saved
        pages[result.image].append(result)
    return [pages[file.name] for file in files]


@lru_cache(maxsize=2)  # Two runs may share a cluster.
def _load(recipe: Recipe) -> Reader:
    cv2.setNumThreads(1)
    share = import_extra("distributed", "cluster").get_worker().state.nthreads
    try:
        return Reader(**{**recipe.arguments, "threads": recipe.arguments.get("threads") or share})
    except (InputError, MissingDependencyError) as error:
        raise InputError(f"on a worker: {error}") from None
