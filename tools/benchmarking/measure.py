"""The measurements. Each runs in a process of its own, away from the others' threads and caches."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from statistics import median
from typing import NamedTuple

from benchmarking.contenders import CONTENDERS
from textdet2.document import Page
from textdet2.io.images import image_size

_COLD_STARTS = 5


class Images(NamedTuple):
    """Files, and whether each is one cropped word."""

    paths: Sequence[str]
    crops: bool


class Timing(NamedTuple):
    """The mean time from a file to its words, and the words."""

    milliseconds: float
    pages: list[Page]


def time_images(contender: str, model: str, sets: Sequence[Images]) -> list[Timing]:
    """Reads each set of images once, after one warm-up image."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_time_images, contender, model, sets).result()


def _time_images(contender: str, model: str, sets: Sequence[Images]) -> list[Timing]:
    spot = CONTENDERS[contender](model)
    spot(sets[0].paths[:1], sets[0].crops)
    timings = []
    for paths, crops in sets:
        start = time.perf_counter()
        found = spot(paths, crops)
        milliseconds = 1000 * (time.perf_counter() - start) / len(paths)
        pages = [
            Page(path, *image_size(path), words) for path, words in zip(paths, found, strict=True)
        ]
        timings.append(Timing(milliseconds, pages))
    return timings


def time_cold_start(arguments: list[str]) -> tuple[float, float]:
    """The median seconds and peak megabytes of a new Python process."""
    runs = [_run([sys.executable, *arguments]) for _ in range(_COLD_STARTS)]
    return median(seconds for seconds, _ in runs), median(megabytes for _, megabytes in runs)


def _run(command: list[str]) -> tuple[float, float]:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
