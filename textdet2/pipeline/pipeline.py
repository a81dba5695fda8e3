"""From an image to its words, through whichever networks a model has."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from textdet2.errors import InputError
from textdet2.geometry.boxes import box_corners, image_frame, min_area_box
from textdet2.geometry.points import points_to_polygon
from textdet2.io.records import Word
from textdet2.pipeline.networks import Networks
from textdet2.pipeline.reading import read_shapes
from textdet2.pipeline.rectify import rectify
from textdet2.pipeline.scan import scan
from textdet2.pipeline.search import search
from textdet2.pipeline.settings import Options, Settings
from textdet2.text.charset import Charset


@dataclass(frozen=True)
class Pipeline:
    """Images are (H, W, 3) uint8 RGB. Words come in no particular order, and without a lexicon."""

    networks: Networks
    settings: Settings
    charset: Charset

    def spot(self, image: np.ndarray, options: Options) -> list[Word]:
        """Finds and reads words. A model that can do only one of the two does that."""
        if "detector" not in self.networks:
            return self.recognize([image], options)
        if "reader" not in self.networks:
            return self.detect(image, options)
        found = self._search(image, options, self.settings.spot_threshold)
        words = self.read(image, [word.polygon for word in found], options)
        for word, outline in zip(words, found, strict=True):
            word.score = outline.score
        return [word for word in words if self._is_believable(word)]

    def detect(self, image: np.ndarray, options: Options) -> list[Word]:
        """Outlines words without reading them."""
        return self._search(image, options, self.settings.score_threshold)

    def read(
        self, image: np.ndarray, polygons: Sequence[np.ndarray], options: Options
    ) -> list[Word]:
        """Reads the word in each polygon. Its boundary points become its polygon."""
        frames = [min_area_box(polygon) for polygon in polygons]
        return self._read([image] * len(frames), frames, options, same_page=True)

    def recognize(self, crops: Sequence[np.ndarray], options: Options) -> list[Word]:
        """Reads images that are each one word or line."""
        frames = [image_frame(*crop.shape[:2]) for crop in crops]
        boxes = [min_area_box(box_corners(frame)) for frame in frames]
        words = self._read(list(crops), boxes, options, same_page=False)
        for word, frame in zip(words, frames, strict=True):
            word.polygon = box_corners(frame)
        return words

    def _search(self, image: np.ndarray, options: Options, min_score: float) -> list[Word]:
        if "detector" not in self.networks:
            raise InputError("this model only reads cropped words: it has no detector")
        look = partial(scan, self.networks, self.settings, image)
        return search(look, image.shape[:2], options.size or self.settings.size, min_score)

    def _read(
        self, images: list[np.ndarray], frames: list[np.ndarray], options: Options, same_page: bool
    ) -> list[Word]:
        if "reader" not in self.networks:
            raise InputError("this model only outlines words: it has no reader")
        if not frames:
            return []
        shapes = rectify(self.networks, images, np.stack(frames), same_page)
        return [
            Word(points_to_polygon(points), text, 1.0, score, char_probs=char_probs)
            for points, (text, score, char_probs) in read_shapes(
                self.networks, self.charset, options.allow, images, shapes
            )
        ]

    def _is_believable(self, word: Word) -> bool:
        return bool(word.text) and (word.text_score or 0) >= self.settings.text_threshold
