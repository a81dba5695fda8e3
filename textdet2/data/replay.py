"""Keeps a device busy on recent batches while the loader is behind (Choi et al., 2019)."""

import random
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor


def replaying[T](batches: Iterable[T], uses: int, capacity: int) -> Iterator[T]:
    """Every batch in order, and any of the last `capacity` while the next one is not ready.

    A batch is used at most `uses` times on average. Its uses lie far apart, since one that comes
    again at once teaches little.
    """
    source, rng = iter(batches), random.Random(0)
    kept: deque[T] = deque(maxlen=capacity)
    credit = 0.0
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, source, None)
        while True:
            if credit >= 1 and not coming.done():
                credit -= 1
                yield rng.choice(kept)
            elif (fresh := coming.result()) is None:
                return
            else:
                coming = pool.submit(next, source, None)
                kept.append(fresh)
                # Replays start slowly, or the earliest batches would be seen far more often.
                credit = min(credit + (uses - 1) * len(kept) / capacity, capacity)
                yield fresh
