from collections import Counter
from itertools import islice
from threading import Semaphore

import pytest

from textdet2.data.replay import replaying


def test_recent_batches_fill_in_while_the_loader_is_behind():
    ready = Semaphore(1)

    def loader():
        for batch in "ab":
            ready.acquire()
            yield batch

    batches = replaying(loader(), uses=3)
    early = list(islice(batches, 3))
    ready.release()
    assert early == ["a"] * 3
    assert set(batches) == {"b"}


def test_every_batch_comes_in_order_and_none_too_often():
    uses = Counter(replaying(range(500), uses=3))
    assert list(uses) == list(range(500))
    assert max(uses.values()) <= 3


def test_a_loaders_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(replaying((1 / n for n in (1, 0)), uses=2))
