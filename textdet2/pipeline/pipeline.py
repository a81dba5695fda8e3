"""From an image to its words, through whichever networks a model has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.geometry.boxes import min_area_box, whole_image
from textdet2.geometry.points import points_to_polygon
from textdet2.model_zoo.language import load_word_prior
from textdet2.pipeline.ctc import CTCDecoder
from textdet2.pipeline.join import find_split_words, join_points
from textdet2.pipeline.networks import Networks
from textdet2.pipeline.reading import CropReader, ReadWord
from textdet2.pipeline.rectify import Shapes, rectify, rectify_crops
from textdet2.pipeline.scan import scan
from textdet2.pipeline.search import search
from textdet2.pipeline.settings import Options, Settings
from textdet2.pipeline.split import cut_at_spaces
from textdet2.text.allow import Restriction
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
        splits = self.settings.split_words and " " in self.charset.characters
        if splits and options.allow:  # the spaces are needed for that, and none is left by it
            options = replace(options, allow=options.allow + " ")
        reader = self._reader(options)
        read = self._read(reader, image, [word.polygon for word in found])
        words = [
            _word(piece, outline.score)
            for whole, outline in zip(read, found, strict=True)
            for piece in (cut_at_spaces(whole) if splits else [whole])
        ]
        if self.settings.join_words and len(words) > 1:
            words = self._join(reader, image, words)
        return [word for word in words if self._is_believable(word)]

    def detect(self, image: np.ndarray, options: Options) -> list[Word]:
        """Outlines words without reading them."""
        return self._search(image, options, self.settings.score_threshold)

    def read(
        self, image: np.ndarray, polygons: Sequence[np.ndarray], options: Options
    ) -> list[Word]:
        """Reads the word in each polygon. Its boundary points become its polygon."""
        return [*map(_word, self._read(self._reader(options), image, polygons))]

    def recognize(self, crops: Sequence[np.ndarray], options: Options) -> list[Word]:
        """Reads images that are each one word or line."""
        words = [
            *map(_word, self._reader(options).read(crops, rectify_crops(self.networks, crops)))
        ]
        for word, crop in zip(words, crops, strict=True):
            word.polygon = whole_image(crop.shape[1], crop.shape[0])
        return words

    def _search(self, image: np.ndarray, options: Options, min_score: float) -> list[Word]:
        if "detector" not in self.networks:
            raise InputError("this model only reads cropped words: it has no detector")
        look = partial(scan, self.networks, self.settings, image)
        return search(look, image.shape[:2], options.size or self.settings.size, min_score)

    def _reader(self, options: Options) -> CropReader:
        if "reader" not in self.networks:
            raise InputError("this model only outlines words: it has no reader")
        weight = self.settings.spelling_weight
        prior = load_word_prior() if weight else None
        restriction = Restriction(self.charset, options.allow)
        decoder = CTCDecoder(self.charset, restriction, prior, weight)
        return CropReader(self.networks, decoder, self.settings.end_margin)

    def _read(
        self, reader: CropReader, image: np.ndarray, polygons: Sequence[np.ndarray]
    ) -> list[ReadWord]:
        if not (images := [image] * len(polygons)):
            return []
        frames = np.stack([min_area_box(polygon) for polygon in polygons])
        return reader.read(images, rectify(self.networks, images, frames, same_page=True))

    def _join(self, reader: CropReader, image: np.ndarray, words: list[Word]) -> list[Word]:
        """Replaces the pieces of each split word by the whole, if that reads well."""
        points = np.stack([points_to_polygon(word.polygon) for word in words])
        splits = find_split_words(reader, image, points, [word.text or "" for word in words])
        if not splits:
            return words
        joined = np.stack([join_points(points[pieces]) for pieces in splits])
        shapes = Shapes(joined[:, None], np.zeros((len(splits), 1)))
        kept = dict(enumerate(words))
        for pieces, text in zip(splits, reader.read([image] * len(splits), shapes), strict=True):
            whole = _word(text, max(words[i].score or 0 for i in pieces))
            if self._is_believable(whole) and " " not in (whole.text or ""):
                for i in pieces:
                    del kept[i]
                kept[pieces[0]] = whole
        return list(kept.values())

    def _is_believable(self, word: Word) -> bool:
        return bool(word.text) and (word.text_score or 0) >= self.settings.text_threshold


def _word(read: ReadWord, score: float | None = 1.0) -> Word:
    text, text_score, char_probs = read.reading
    polygon = points_to_polygon(read.points)
    return Word(polygon, text, score=score, text_score=text_score, char_probs=char_probs)
