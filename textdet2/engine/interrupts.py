"""Lets a training step finish before Ctrl-C or SIGTERM takes effect."""

import signal
import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def deferring_signals() -> Generator[Callable[[], bool]]:
    """Gives a function that says whether one has come. It is raised again as the block ends.

    A second one is not deferred.
    """
    caught: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()  # Only that one gets signals.
    previous = {number: signal.getsignal(number) for number in _SIGNALS if is_main}

    def restore() -> None:
        for number, handler in previous.items():
            signal.signal(number, handler)

    def note(number: int, frame: object) -> None:
        caught.append(number)
        restore()

    for number in (number for number, handler in previous.items() if handler != signal.SIG_IGN):
        signal.signal(number, note)
    try:
        yield lambda: bool(caught)
    finally:
        restore()
    if caught:
        signal.raise_signal(caught[0])
        raise KeyboardInterrupt  # If its handler lets the program go on, the run must still end.
