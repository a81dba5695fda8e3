from collections import Counter
from threading import Semaphore

import pytest

from textdet2.data.replay import replaying


def test_any_recent_batch_fills_in_while_the_loader_is_behind():
    ready = Semaphore(0)

    def loader():
        for batch in range(100):
            yield batch
            ready.acquire(timeout=5)

    batches, ages = replaying(loader(), uses=5, capacity=4), []
    for newest in range(100):
        while (batch := next(batches)) != newest:
            ages.append(newest - 1 - batch)
        ages.append(newest - next(batches))
        ready.release()
    assert set(ages) == {0, 1, 2, 3}


def test_every_batch_comes_in_order_and_not_too_often():
    uses = Counter(replaying(range(500), uses=3, capacity=20))
    assert list(uses) == list(range(500))
    assert uses.total() <= 3 * 500


def test_a_loaders_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(replaying((1 / n for n in (1, 0)), uses=2, capacity=1))
