"""Keeps OpenMP's threads off the cores that OpenVINO needs."""

from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

# Each setting's getter, its setter, and the value that leaves one thread. BLAS follows the first;
# OpenCV names its own number of threads, and only the second overrules that.
_SERIAL = (
    ("omp_get_max_threads", "omp_set_num_threads", 1),
    ("omp_get_max_active_levels", "omp_set_max_active_levels", 0),
)


@contextmanager
def without_openmp() -> Generator[None]:
    """Within this, the calling thread's NumPy and OpenCV work starts no OpenMP threads.

    In conda's builds, those spin for 200 ms after the smallest job. The settings belong to the
    thread, so the rest of the program keeps its own.
    """
    with ExitStack() as restore:
        for library in _libraries():
            for getter, setter, value in _SERIAL:
                restore.callback(getattr(library, setter), getattr(library, getter)())
                getattr(library, setter)(value)
        yield


@cache
def _libraries() -> list[Any]:
    """LLVM's and Intel's. GNU's hardly spins, and old ones share a setting among threads."""
    found = ThreadpoolController().select(prefix=["libomp", "libiomp"])
    return [controller.dynlib for controller in found.lib_controllers]
