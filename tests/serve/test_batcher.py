import threading
from functools import partial

import pytest

from textdet2.io.sources import LoadedPage
from textdet2.serve.batcher import Batcher, Job


class HeldReader:
    """Notes its batches, and holds the first until it is let go."""

    concurrent_batches = 1

    def __init__(self):
        self.batches, self.is_busy, self.may_go = [], threading.Event(), threading.Event()

    def is_full_batch(self, pages):
        return len(pages) >= 4

    def process(self, pages, task, **options):
        self.is_busy.set()
        self.may_go.wait()
        self.batches.append(names := "".join(page.name for page in pages))
        if "!" in names:
            raise MemoryError
        return list(names)


def queue_up(names):
    """Submits a job a character behind one that is being read. Capitals have other options."""
    batcher = Batcher(reader := HeldReader())
    batcher.submit(Job(partial(LoadedPage, "0"), {}))
    reader.is_busy.wait()
    jobs = [Job(partial(LoadedPage, name), {"upright": name.isupper()}) for name in names]
    return reader, [*map(batcher.submit, jobs)]


def test_waiting_jobs_with_equal_options_share_a_batch():
    reader, futures = queue_up("aBcDefgh")
    futures.pop().cancel()
    reader.may_go.set()
    assert [future.result() for future in futures] == list("aBcDefg")
    assert reader.batches == ["0", "acef", "BD", "g"]


def test_a_failure_reaches_only_its_own_job():
    reader, (before, failing, after) = queue_up("a!b")
    reader.may_go.set()
    assert (before.result(), after.result()) == ("a", "b")
    with pytest.raises(MemoryError):
        failing.result()
