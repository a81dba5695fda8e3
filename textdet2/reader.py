"""The one call from an image to its words."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.images import load_image
from textdet2.io.sources import ImageLike, LoadedPage, Remainder, load_only_page, load_pages
from textdet2.model_zoo import DEFAULT_MODEL
from textdet2.pipeline.pipeline import Pipeline
from textdet2.pipeline.settings import Options
from textdet2.pipeline.words import finish_words
from textdet2.runtimes.loading import Runtime, open_model
from textdet2.text.lexicon import Lexicon

Task = Literal["spot", "detect", "recognize"] | Callable[[Page], Sequence[ArrayLike]]

_MAX_OVERLAP_BYTES = 100_000_000  # a larger image is let go before the next is decoded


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
    """Finds and reads the text in images. Threads may share one.

    An image is a path, the bytes of a file, a Pillow image, or an RGB, RGBA or grey array.

    Args:
        model: a shipped model's name, a .safetensors model file, or an exported folder.
        lexicon: a file of one word a line, or the words. A reading near an entry becomes it.
        allow: the only characters that may be read.
        size: the short side at which to search for text. By default the text decides.
        device: "cpu", or a torch device such as "cuda".
        threads: at most this many for the networks. With torch this holds for the process.
        runtime: "auto" is the fastest, which computes in 16 bits where the hardware can.
            "openvino-fp32" and "torch" agree with `DefaultPredictor` to rounding.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        lexicon: str | os.PathLike[str] | Iterable[str] | None = None,
        allow: str | None = None,
        size: int | None = None,
        device: str = "cpu",
        threads: int | None = None,
        runtime: Runtime = "auto",
    ) -> None:
        self._options = Options(size, allow, _make_lexicon(lexicon))
        self._spotter = open_model(model, device, threads, runtime)
        self._spotter.charset.mask(allow)  # refuses characters that the model cannot write
        # One image's networks can run while another's geometry does. Two torch calls would clash.
        is_torch = runtime == "torch" or not isinstance(self._spotter, Pipeline)
        self._workers = 1 if threads == 1 or is_torch else 2

    def __call__(self, image: ImageLike) -> Result:
        """Finds and reads the words of an image."""
        return self._process("spot", *_start(load_only_page(image)))

    def detect(self, image: ImageLike) -> Result:
        """Outlines the words of an image without reading them."""
        return self._process("detect", *_start(load_only_page(image)))

    def recognize(self, image: ImageLike) -> Result:
        """Reads an image that is one cropped word or line."""
        return self._process("recognize", *_start(load_only_page(image)))

    def read(self, image: ImageLike, polygons: Sequence[ArrayLike]) -> Result:
        """Reads the words in the given (P, 2) polygons: one word each, in the order given."""
        return self._process(lambda _: polygons, *_start(load_only_page(image)))

    def map(self, images: Iterable[ImageLike | Remainder], task: Task = "spot") -> Iterator[Result]:
        """One result for each image, or each page of a TIFF, in order.

        Work on consecutive images overlaps. One that cannot be read gives a result with an
        `error`, and the rest go on.

        Args:
            task: "spot", "detect" or "recognize"; or a function that gives the polygons to `read`
                on a page, which it knows by its `image` and `page`.
        """
        if isinstance(images, str | bytes | os.PathLike):
            raise InputError("`map` takes several images; put one in a list")
        running: deque[Future[Result]] = deque()
        with ThreadPoolExecutor(self._workers) as pool:
            for result, pixels in map(_start, chain.from_iterable(map(load_pages, images))):
                running.append(pool.submit(self._process, task, result, pixels))
                is_huge = pixels is not None and pixels.nbytes > _MAX_OVERLAP_BYTES
                del pixels
                while running and (is_huge or len(running) > self._workers or running[0].done()):
                    yield running.popleft().result()
            yield from (future.result() for future in running)

    def _process(self, task: Task, result: Result, pixels: np.ndarray | None) -> Result:
        if pixels is None:
            return result
        spotter, options = self._spotter, self._options
        if callable(task):
            polygons = [_check_polygon(polygon) for polygon in task(result)]
            result.words = spotter.read(pixels, polygons, options)
            finish_words(result.words, pixels.shape[:2], options.lexicon)
            for word, polygon in zip(result.words, polygons, strict=True):
                word.polygon = polygon
            return result
        if task == "spot":
            words = spotter.spot(pixels, options)
        elif task == "detect":
            words = spotter.detect(pixels, options)
        elif task == "recognize":
            words = spotter.recognize([pixels], options)
        else:
            raise InputError(
                f"the task must be spot, detect, recognize or a function, not {task!r}"
            )
        result.words = finish_words(words, pixels.shape[:2], options.lexicon)
        return result


def _make_lexicon(lexicon: str | os.PathLike[str] | Iterable[str] | None) -> Lexicon | None:
    if isinstance(lexicon, str | os.PathLike):
        return Lexicon.from_file(Path(lexicon))
    return None if lexicon is None else Lexicon(lexicon)


def _check_polygon(polygon: ArrayLike) -> np.ndarray:
    try:
        points = np.asarray(polygon, np.float32)
    except (ValueError, TypeError):
        points = np.zeros(0, np.float32)
    if points.ndim != 2 or points.shape[1] != 2 or len(points) < 3 or not np.isfinite(points).all():
        raise InputError(f"a polygon must be three or more finite (x, y) points, not {polygon!r}")
    return points


def _start(page: LoadedPage) -> tuple[Result, np.ndarray | None]:
    height, width = (None, None) if page.pixels is None else page.pixels.shape[:2]
    result = Result(page.name, width, height, page=page.number, error=page.error, source=page.image)
    return result, page.pixels
