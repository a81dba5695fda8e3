"""Keeps a device busy on recent batches while the loader is behind (Choi et al., 2019)."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

_KEPT = 48  # batches, so that the uses of one lie well apart


def replaying[T](batches: Iterable[T], uses: int) -> Iterator[T]:
    """Every batch in order, and up to `uses` times in all while the next one is not ready."""
    source = iter(batches)
    kept: deque[tuple[T, int]] = deque(maxlen=_KEPT)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, source, None)
        while True:
            if kept and not coming.done():
                batch, used = kept.popleft()
            elif (fresh := coming.result()) is None:
                return
            else:
                batch, used, coming = fresh, 0, pool.submit(next, source, None)
            if used + 1 < uses:
                kept.append((batch, used + 1))
            yield batch
