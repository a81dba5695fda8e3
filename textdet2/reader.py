"""The one call from an image to its words."""

import logging
import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.images import load_image
from textdet2.io.sources import (
    FRAME_RATE,
    ImageLike,
    LoadedPage,
    Remainder,
    check_frame_rate,
    load_only_page,
)
from textdet2.io.sources.ahead import load_ahead
from textdet2.model_zoo import DEFAULT_MODEL
from textdet2.runtimes.cores import usable_cores
from textdet2.runtimes.names import Runtime
from textdet2.runtimes.openmp import without_openmp
from textdet2.spec import PipelineSpec
from textdet2.stages.settings import Options
from textdet2.text.charset import UNKNOWN
from textdet2.text.lexicon import Lexicon
from textdet2.video.follow import follow

Task = Literal["spot", "detect", "recognize"] | Callable[[Page], Sequence[ArrayLike]]
Words = str | os.PathLike[str] | Iterable[str] | Lexicon

_BATCH_BYTES = 8_000_000  # A batch is full with this many bytes of pixels,
_BATCH_PAGES, _BATCH_CROPS = 4, 64  # or with this many images.
_GPU_BATCH_FACTOR, _MAX_DECODERS = 8, 8
_MAX_OVERLAP_BYTES = 100_000_000  # a larger batch is let go before the next is decoded
_MAX_COORDINATE = 1e9  # The area of a polygon far beyond this would overflow.

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Result(Page):
    """A `Page` that can draw itself.

    It keeps its `source`, not its pixels, so that the results of many files stay small.
    """

    source: ImageLike | None = field(default=None, repr=False)

    def draw(self, font: str | Path | None = None) -> Image.Image:
        """The image with its words outlined and written out, in `font` if one is given."""
        from textdet2.io.drawing import draw_words

        if self.error is not None or self.source is None:
            raise InputError(f"there is no image to draw: {self.error}")
        return draw_words(load_image(self.source, page=self.page), self.words, font)


class Reader:
    """Finds and reads the text in images. Threads may share one, and it can be pickled.

    An image is a path, a binary file or its bytes, a Pillow image, or an RGB, RGBA or grey array.
    Every method also takes `lexicon`, `allow`, `size` and `upright`, for that call alone.

    Args:
        model: a shipped model's name, a .safetensors model file, or an exported folder.
        recognizer: a PP-OCR recognition model to read with, for other scripts: a folder, an ONNX
            file, or a Hugging Face name, which is downloaded once. It runs on the CPU.
        lexicon: a file of one word a line, or the words. A doubtful reading becomes an entry.
        allow: the only characters that may be read.
        size: the short side at which to search for text. By default the text decides.
        upright: no text is upside down, and no page is turned.
        device: "cpu", or a torch device such as "cuda".
        threads: at most this many for the networks. With torch this holds for the process.
        runtime: "auto" is the fastest, which computes in 16 bits where the hardware can.
            "openvino-fp32" and "torch" compute in float32, and agree to rounding.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        recognizer: str | os.PathLike[str] | None = None,
        lexicon: Words | None = None,
        allow: str | None = None,
        size: int | None = None,
        upright: bool = False,
        device: str = "cpu",
        threads: int | None = None,
        runtime: Runtime = "auto",
    ) -> None:
        options = Options(size, allow, _make_lexicon(lexicon), upright)
        self.__setstate__((PipelineSpec(model, device, threads, runtime, recognizer), options))

    def __getstate__(self) -> tuple[PipelineSpec, Options]:
        return self._spec, self._options

    def __setstate__(self, state: tuple[PipelineSpec, Options]) -> None:
        self._spec, self._options = state
        self._pipeline = self._spec.build()
        self._resolve({})
        self._uses_torch = self._spec.uses_torch
        self._has_warned = False
        # A GPU wants larger batches than a processor's cache does, and several threads to decode.
        is_cpu = self._spec.device == "cpu"
        self._batch_factor = 1 if is_cpu else _GPU_BATCH_FACTOR
        self._decoders = 1 if is_cpu else min(self._spec.threads or usable_cores(), _MAX_DECODERS)

    @property
    def concurrent_batches(self) -> int:
        """How many calls of `process` gain from running at once."""
        # One batch's networks can run while another's geometry does. Two torch calls would
        # clash over the processor.
        is_full = self._uses_torch and self._spec.device == "cpu"
        return 1 if self._spec.threads == 1 or is_full else 2

    def is_full_batch(self, pages: Collection[LoadedPage], task: Task = "spot") -> bool:
        """Whether `process` would gain nothing from more pages."""
        most, factor = _BATCH_CROPS if task == "recognize" else _BATCH_PAGES, self._batch_factor
        return len(pages) >= factor * most or _count_bytes(pages) >= factor * _BATCH_BYTES

    def __call__(self, image: ImageLike, **options: Any) -> Result:
        """Finds and reads the words of an image."""
        return self.process([load_only_page(image)], "spot", **options)[0]

    def detect(self, image: ImageLike, **options: Any) -> Result:
        """Outlines the words of an image without reading them."""
        return self.process([load_only_page(image)], "detect", **options)[0]

    def recognize(self, image: ImageLike, **options: Any) -> Result:
        """Reads an image that is one cropped word or line."""
        return self.process([load_only_page(image)], "recognize", **options)[0]

    def read(self, image: ImageLike, polygons: Sequence[ArrayLike], **options: Any) -> Result:
        """Reads the words in the given (P, 2) polygons: one word each, in the order given."""
        return self.process([load_only_page(image)], lambda _: polygons, **options)[0]

    def map(
        self,
        images: Iterable[ImageLike | Remainder],
        task: Task = "spot",
        *,
        frame_rate: float = FRAME_RATE,
        **options: Any,
    ) -> Iterator[Result]:
        """One result for each image, page of a TIFF or a PDF, or sampled frame of a video.

        They come in order, and work on one batch overlaps the next. A page that cannot be read
        gives a result with an `error`, and the rest go on.

        Args:
            task: "spot", "detect" or "recognize"; or a function that gives the polygons to `read`
                on a page, which it knows by its `image` and `page`.
            frame_rate: how many frames to sample in each second of a video. Their results have a
                `time`, and words whose `track` and text hold from frame to frame.
        """
        if isinstance(images, str | bytes | os.PathLike):
            raise InputError("`map` takes several images; put one in a list")
        check_frame_rate(frame_rate)
        pages = load_ahead(map(_snapshot, images), frame_rate, self._decoders)
        yield from follow(self._overlapped(pages, task, vars(self._resolve(options))))

    def process(self, pages: Sequence[LoadedPage], task: Task, **options: Any) -> list[Result]:
        """The results of pages that are decoded already, as one batch."""
        results, chosen = [*map(_empty_result, pages)], self._resolve(options)
        good = [result for result in results if result.error is None]
        images = [page.pixels for page in pages if page.pixels is not None]
        if callable(task):
            polygons = [[*map(_check_polygon, task(result))] for result in good]
            run = partial(self._pipeline.read, images, polygons)
        elif task in ("spot", "detect", "recognize"):
            run = partial(getattr(self._pipeline, task), images)
        else:
            raise InputError(
                f"the task must be spot, detect, recognize or a function, not {task!r}"
            )
        with nullcontext() if self._uses_torch else without_openmp():
            found = run(chosen)
        for result, words in zip(good, found, strict=True):
            result.words = words
            self._warn_of_other_scripts(result)
        return results

    def _overlapped(
        self, pages: Iterable[LoadedPage], task: Task, options: dict[str, Any]
    ) -> Iterator[tuple[LoadedPage, Result]]:
        """Each page with its result. Only a video's frames keep their pixels, to be tracked."""

        def read(batch: list[LoadedPage]) -> list[tuple[LoadedPage, Result]]:
            kept = (page if page.frame else replace(page, pixels=None) for page in batch)
            return list(zip(kept, self.process(batch, task, **options), strict=True))

        workers = self.concurrent_batches
        running: deque[Future[list[tuple[LoadedPage, Result]]]] = deque()
        with ThreadPoolExecutor(workers) as pool:
            for batch in _batches(pages, partial(self.is_full_batch, task=task)):
                running.append(pool.submit(read, batch))
                is_huge = _count_bytes(batch) > _MAX_OVERLAP_BYTES
                del batch
                while running and (is_huge or len(running) > workers or running[0].done()):
                    yield from running.popleft().result()
            for future in running:
                yield from future.result()

    def _resolve(self, changes: dict[str, Any]) -> Options:
        if "lexicon" in changes:
            changes = {**changes, "lexicon": _make_lexicon(changes["lexicon"])}
        options = replace(self._options, **changes)
        self._pipeline.charset.mask(options.allow)  # refuses characters that the model cannot write
        return options

    def _warn_of_other_scripts(self, result: Result) -> None:
        if not self._has_warned and any(UNKNOWN in (word.text or "") for word in result.words):
            self._has_warned = True
            logger.warning(
                "%s holds a script that this model cannot read, which is written as U+FFFD; "
                "give a model for that script as --recognizer, or in Python as recognizer=",
                result.image or "the image",
            )


def _snapshot(image: ImageLike | Remainder) -> ImageLike | Remainder:
    """A camera may write its next frame into the same array before this one has been read."""
    return image.copy() if isinstance(image, np.ndarray) else image


def _batches(
    pages: Iterable[LoadedPage], is_full: Callable[[list[LoadedPage]], bool]
) -> Iterator[list[LoadedPage]]:
    batch: list[LoadedPage] = []
    for page in pages:
        batch.append(page)
        del page
        if is_full(batch):
            yield batch
            batch = []
    if batch:
        yield batch


def _count_bytes(pages: Iterable[LoadedPage]) -> int:
    return sum(page.pixels.nbytes for page in pages if page.pixels is not None)


def _empty_result(page: LoadedPage) -> Result:
    height, width = (None, None) if page.pixels is None else page.pixels.shape[:2]
    return Result(page.name, width, height, page=page.number, error=page.error, source=page.image)


def _make_lexicon(lexicon: Words | None) -> Lexicon | None:
    if isinstance(lexicon, str | os.PathLike):
        return Lexicon.from_file(Path(lexicon))
    return lexicon if lexicon is None or isinstance(lexicon, Lexicon) else Lexicon(lexicon)


def _check_polygon(polygon: ArrayLike) -> np.ndarray:
    try:
        points = np.asarray(polygon, np.float32)
    except (ValueError, TypeError):
        points = np.zeros(0, np.float32)
    is_finite = (np.abs(points) <= _MAX_COORDINATE).all()
    if points.ndim != 2 or points.shape[1] != 2 or len(points) < 3 or not is_finite:
        raise InputError(f"a polygon must be three or more finite (x, y) points, not {polygon!r}")
    return points
