"""Lets a command tidy up when it is told to end, as it does after Ctrl-C."""

import signal
import threading
from collections.abc import Generator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def exiting_on_sigterm() -> Generator[None]:
    """Within the block, SIGTERM raises `SystemExit` with the status that shells give it."""

    def leave(number: int, frame: FrameType | None) -> None:
        raise SystemExit(128 + number)

    if threading.current_thread() is not threading.main_thread():  # Only that one gets signals.
        yield
        return
    previous = signal.signal(signal.SIGTERM, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
