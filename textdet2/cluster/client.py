"""Feeds a cluster a window of files at a time, and gives their results in order."""

import logging
import math
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from textdet2.cluster.worker import Recipe, read_files
from textdet2.document import Page
from textdet2.errors import InputError, import_extra
from textdet2.io.given_polygons import GivenPolygons
from textdet2.io.sources import FRAME_RATE, IMAGE_SUFFIXES, Remainder
from textdet2.model_zoo import MODELS
from textdet2.reader import Task

distributed = import_extra("distributed", "cluster")

_CHUNK = 8  # images in a task: enough to fill batches, and to spread Dask's cost for a task
_TASKS_AHEAD = 8  # for each of the workers' threads
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.01
_RECOUNT_SECONDS = 1.0
_EMPTY_COUNTS = 5

Chunk = list[Remainder]
Submit = Callable[[Chunk], Any]  # gives a future of each file's pages

logger = logging.getLogger(__name__)


@contextmanager
def connect(scheduler: str) -> Generator[Any]:
    """A `distributed.Client` of the scheduler at an address, or in a scheduler file."""
    where = "scheduler_file" if Path(scheduler).is_file() else "address"
    try:
        if not scheduler.strip():  # Dask would start a cluster of its own.
            raise ValueError("the address is empty")
        client = distributed.Client(
            **{where: scheduler}, timeout=_CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        yield client


class ClusterReader:
    """A `Reader` in every worker of a Dask cluster, each loaded once.

    Args:
        client: a `distributed.Client`.
        arguments: those of `Reader`. By default `threads` is the worker's own number of threads.
    """

    def __init__(self, client: Any, **arguments: Any) -> None:
        for name in ("model", "recognizer", "lexicon"):  # A worker has its own current folder.
            path = arguments.get(name)
            if isinstance(path, str | os.PathLike) and path not in MODELS and Path(path).exists():
                arguments[name] = Path(path).absolute()
        self._client, self._recipe = client, Recipe(arguments)
        self._threads, self._empty_counts, self._counted_at = 0, 0, -math.inf

    def map(
        self,
        files: Iterable[str | os.PathLike[str] | Remainder],
        task: Task = "spot",
        *,
        frame_rate: float = FRAME_RATE,
    ) -> Iterator[list[Page]]:
        """For each file in turn, the pages that `Reader.map` gives for it."""

        def submit(chunk: Chunk) -> Any:
            names = (file.name or "" for file in chunk)
            part = task.only(names) if isinstance(task, GivenPolygons) else task
            # As one callable, the arguments are not searched for Dask's own objects.
            call = partial(read_files, self._recipe, chunk, part, frame_rate)
            return self._client.submit(call, pure=False, fifo_timeout=0)

        try:
            chunks = _chunks(map(_portable, files), max(self._count_threads(), 1))
            yield from self._in_order(chunks, submit)
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise InputError(f"lost the Dask scheduler: {' '.join(str(error).split())}") from None

    def _in_order(self, chunks: Iterator[Chunk], submit: Submit) -> Iterator[list[Page]]:
        pending: deque[tuple[Chunk, Any]] = deque()
        while True:
            room = _TASKS_AHEAD * max(self._count_threads(), 1) - len(pending)
            pending.extend((chunk, submit(chunk)) for chunk in islice(chunks, max(room, 0)))
            if not pending:
                return
            if not pending[0][1].done():
                time.sleep(_POLL_SECONDS)
                continue
            chunk, future = pending.popleft()
            try:
                yield from future.result()
            except distributed.KilledWorker:
                # Dask blames every task of a dead worker. So each file gets a trial of its own,
                # while nothing else is running.
                self._wait(other for _, other in pending)
                yield from (self._read_alone(file, submit) for file in chunk)

    def _read_alone(self, file: Remainder, submit: Submit) -> list[Page]:
        self._wait([future := submit([file])])
        try:
            return future.result()[0]
        except distributed.KilledWorker:
            error = f"{file.name}: each worker that read it died, perhaps for lack of memory"
            return [Page(file.name or "", error=error)]

    def _wait(self, futures: Iterable[Any]) -> None:
        for future in futures:
            while not future.done():
                self._count_threads()
                time.sleep(_POLL_SECONDS)

    def _count_threads(self) -> int:
        """Of all the workers, which come and go. Says so if there have been none for a while."""
        if (now := time.monotonic()) > self._counted_at + _RECOUNT_SECONDS:
            self._threads, self._counted_at = sum(self._client.nthreads().values()), now
            self._empty_counts = 0 if self._threads else self._empty_counts + 1
            if self._empty_counts == _EMPTY_COUNTS:
                logger.warning("waiting for workers to join %s", self._client.scheduler.address)
        return self._threads


def _portable(file: str | os.PathLike[str] | Remainder) -> Remainder:
    """The file by its absolute path, under the name that it was given."""
    rest = file if isinstance(file, Remainder) else Remainder(file)
    if not isinstance(rest.image, str | os.PathLike):
        raise InputError(f"a cluster reads paths, not {type(rest.image).__name__}")
    return replace(rest, image=Path(rest.image).absolute(), name=rest.name or os.fspath(rest.image))


def _chunks(files: Iterable[Remainder], threads: int) -> Iterator[Chunk]:
    """They start small, so that a few files reach every worker. Each has one long file at most."""
    chunk: dict[str | None, Remainder] = {}
    size = 1.0
    for file in files:
        if chunk and (len(chunk) >= min(int(size), _CHUNK) or file.name in chunk or _is_long(file)):
            yield [*chunk.values()]
            chunk, size = {}, size + 1 / threads
        chunk[file.name] = file
    if chunk:
        yield [*chunk.values()]


def _is_long(file: Remainder) -> bool:
    return Path(file.name or "").suffix.lower() not in IMAGE_SUFFIXES - {".tif", ".tiff"}
