"""Writing samples to a folder, as images and one label file."""

import multiprocessing
import signal
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from tqdm import tqdm

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.geometry.bands import fit_band
from textdet2.geometry.boxes import whole_image
from textdet2.geometry.crops import CROP_HEIGHT, crop_word
from textdet2.geometry.points import pad_points, points_to_polygon, word_size
from textdet2.io.formats import write_pages
from textdet2.synth.synthesizer import SNIPPETS, Synthesizer, check_request

_CHUNK = 32  # pictures that a worker draws at a time


def write_dataset(
    synthesizer: Synthesizer,
    output: Path,
    kind: str,
    count: int,
    size: tuple[int, int] = (640, 640),
    seed: int = 0,
    workers: int = 1,
) -> Path:
    """Fills a new or empty folder with `images/` and a label file, whose path it returns.

    Words and lines are written as straightened crops. The files do not depend on `workers`.
    """
    check_request(kind, size)
    if count < 1 or workers < 1 or seed < 0:
        raise InputError("the count and the workers must be at least 1, and the seed at least 0")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} is not an empty folder; choose a new one")
    (output / "images").mkdir(parents=True)
    job, labels = _Job(synthesizer, output, kind, size, seed), output / "labels.jsonl"
    with closing(_run(job, count, min(workers, count // _CHUNK + 1))) as pages:
        write_pages(tqdm(pages, total=count, unit="image", disable=None), "jsonl", labels)
    return labels


@dataclass
class _Job:
    synthesizer: Synthesizer
    output: Path
    kind: str
    size: tuple[int, int]
    seed: int

    def write_image(self, index: int) -> Page:
        rng = np.random.default_rng([self.seed, index])
        image, words = self.synthesizer.sample(self.kind, rng, self.size)
        if self.kind in SNIPPETS:
            image = _straightened(image, words)
            text = " ".join(word.text or "" for word in words)
            words = [Word(whole_image(image.shape[1], CROP_HEIGHT), text)]
        name = f"images/{index:07}.{'jpg' if self.kind == 'scene' else 'png'}"
        Image.fromarray(image).save(self.output / name, quality=95, compress_level=1)
        return Page(name, image.shape[1], image.shape[0], words)


def _straightened(image: np.ndarray, words: list[Word]) -> np.ndarray:
    points = pad_points(fit_band(points_to_polygon(np.stack([word.polygon for word in words]))))
    length, height = word_size(points)
    return crop_word(
        image, points, CROP_HEIGHT, max(round(float(CROP_HEIGHT * length / height)), 8)
    )


def _run(job: _Job, count: int, workers: int) -> Generator[Page]:
    if workers == 1:
        yield from map(job.write_image, range(count))
        return
    # A forked child can deadlock in a thread pool that OpenCV started in its parent.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (job,))
    try:
        yield from pool.map(_work, range(count), chunksize=_CHUNK)
    finally:
        pool.shutdown(cancel_futures=True)


_worker_job: _Job  # sent once, so that a worker keeps its glyph caches


def _start_worker(job: _Job) -> None:
    global _worker_job
    _worker_job = job
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops the pool


def _work(index: int) -> Page:
    return _worker_job.write_image(index)
