"""Lets the pages of concurrent requests share batches."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from textdet2.io.sources import LoadedPage
from textdet2.reader import Reader, Result


@dataclass(eq=False)
class Job:
    """A page that waits to be read. It is decoded only in its turn, so that waiting costs little.

    Attributes:
        load: decodes it.
        options: as `Reader.process` takes them. Only jobs with equal options share a batch.
    """

    load: Callable[[], LoadedPage]
    options: dict[str, Any]
    result: Future[Result] = field(default_factory=Future)


class Batcher:
    """A batch is what is waiting when a thread comes free, so a lone request is never held up."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._lock = reader, threading.Lock()
        self._waiting: list[Job] = []
        self._pool = ThreadPoolExecutor(reader.concurrent_batches)

    def submit(self, job: Job) -> Future[Result]:
        with self._lock:
            self._waiting.append(job)
        self._pool.submit(self._read_batch)  # It finds nothing if an earlier batch took the job.
        return job.result

    def _read_batch(self) -> None:
        batch: dict[Job, LoadedPage] = {}
        is_full = self._reader.is_full_batch
        while not is_full(batch.values()) and (job := self._take(next(iter(batch), None))):
            try:
                if job.result.set_running_or_notify_cancel():
                    batch[job] = job.load()
            except Exception as error:
                job.result.set_exception(error)
        if batch:
            self._read(batch)

    def _take(self, like: Job | None) -> Job | None:
        """The oldest job, of those that can share a batch with `like`."""
        with self._lock:
            for job in self._waiting:
                if like is None or job.options == like.options:
                    self._waiting.remove(job)
                    return job
        return None

    def _read(self, batch: dict[Job, LoadedPage]) -> None:
        first = next(iter(batch))
        try:
            results = self._reader.process([*batch.values()], "spot", **first.options)
        except Exception as error:
            if len(batch) == 1:
                first.result.set_exception(error)
            else:  # One page's failure must not be another request's.
                for job, page in batch.items():
                    self._read({job: page})
        else:
            for job, result in zip(batch, results, strict=True):
                job.result.set_result(result)
