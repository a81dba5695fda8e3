"""From images to their words, through whichever stages a model has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.geometry.boxes import whole_image
from textdet2.geometry.points import points_to_polygon
from textdet2.runtimes.networks import Networks
from textdet2.stages.bidi import in_logical_order
from textdet2.stages.detect import BiRegDetector, Detector, Outline, search
from textdet2.stages.direction import RIGHT, page_direction
from textdet2.stages.ground import is_mostly_plain
from textdet2.stages.layout import lay_out
from textdet2.stages.leaders import drop_leaders
from textdet2.stages.lines import Line, link_lines
from textdet2.stages.orient import PageLines, read_oriented
from textdet2.stages.recognize import CropRecognizer, Recognizer, Region
from textdet2.stages.rectify import Rectifier
from textdet2.stages.repeats import drop_repeats
from textdet2.stages.rescore import Reading, Rescorer
from textdet2.stages.settings import Options, Settings
from textdet2.stages.stacks import join_stacks
from textdet2.stages.strings import string_characters
from textdet2.stages.words import (
    PlacedWord,
    ReadLine,
    believable,
    join_words,
    place_words,
    read_words,
)
from textdet2.text.charset import Charset
from textdet2.text.script import is_square

Images = Sequence[np.ndarray]  # each (H, W, 3) uint8 RGB

_GIVEN_MARGIN = 0.2  # in heights: the most that is read beyond a crop or a caller's polygon
_OTHER_THRESHOLD = 0.5  # PaddleOCR's. A model's `text_threshold` suits only its own recognizer.


@dataclass(frozen=True)
class Pipeline:
    """Each method takes a list of images, and gives each one's words inside it.

    Attributes:
        detector: outlines words.
        rectifier, recognizer: read them.
        reading_detector: outlines and reads at once, in place of those two.
    """

    settings: Settings
    charset: Charset
    detector: Detector | None = None
    rectifier: Rectifier | None = None
    recognizer: Recognizer | None = None
    reading_detector: Detector | None = None

    @classmethod
    def from_networks(cls, networks: Networks, settings: Settings, charset: Charset) -> "Pipeline":
        """The pipeline of a model whose parts each take pixels."""
        settings = settings.for_charset(charset)
        reading = settings.link_gap, settings.end_margin, settings.columns_per_height
        return cls(
            settings,
            charset,
            BiRegDetector(networks, settings) if "detector" in networks else None,
            Rectifier(networks, settings.num_points),
            CropRecognizer(networks, charset, *reading) if "recognizer" in networks else None,
        )

    def with_recognizer(self, recognizer: Recognizer) -> "Pipeline":
        """The same detector and rectifier before another recognizer of lines."""
        if self.rectifier is None:
            raise InputError("a Boundary model takes no other recognizer")
        settings = replace(self.settings, split_words=True, text_threshold=_OTHER_THRESHOLD)
        return replace(self, settings=settings, charset=recognizer.charset, recognizer=recognizer)

    @property
    def reads(self) -> bool:
        return self.recognizer is not None or self.reading_detector is not None

    def spot(self, images: Images, options: Options) -> list[list[Word]]:
        """Finds and reads words, in reading order. A model that can do only one does that."""
        if self.detector is None:
            return self.recognize(images, options)
        if not self.reads:
            return self.detect(images, options)
        if options.upright and self.reading_detector:
            raise InputError("this model turns each word as it finds it, so it takes no `upright`")
        rescorer = self._rescorer(options)
        detector = self.reading_detector or self.detector
        settings = self.settings
        caps = [settings.print_threshold if is_mostly_plain(image) else 1 for image in images]
        least = [min(settings.spot_threshold, cap) for cap in caps]
        found = self._search(detector, images, options, least)
        if self.reading_detector:
            pages = [
                [_read_outline(image, i, outline, rescorer) for i, outline in enumerate(outlines)]
                for image, outlines in zip(images, found, strict=True)
            ]
        else:
            polygons = [[outline.polygon for outline in outlines] for outlines in found]
            pages = self._read_pages(images, polygons, rescorer, options.upright, as_given=False)
        results = []
        for image, outlines, lines, cap in zip(images, found, pages, caps, strict=True):
            threshold = min(settings.text_threshold, cap)
            words = [word for read in lines for word in self._words(read, outlines, threshold)]
            if settings.split_words:
                words = drop_leaders(drop_repeats(words))
                words = join_stacks(words, partial(self._read_stack, image, rescorer))
            results.append(_clip(lay_out(words, are_rectified=True), image))
        return results

    def detect(self, images: Images, options: Options) -> list[list[Word]]:
        """Outlines words without reading them."""
        if self.detector is None:
            raise InputError("this model only reads cropped words: it has no detector")
        found = self._search(
            self.detector, images, options, [self.settings.score_threshold] * len(images)
        )
        return [
            _clip(lay_out([Word(x.polygon, score=x.score) for x in outlines]), image)
            for image, outlines in zip(images, found, strict=True)
        ]

    def read(
        self, images: Images, polygons: Sequence[Sequence[np.ndarray]], options: Options
    ) -> list[list[Word]]:
        """Reads what is in each polygon as one word, in the order given."""
        rescorer = self._rescorer(options)
        pages = self._read_pages(images, polygons, rescorer, options.upright, as_given=True)
        results = []
        for given, lines in zip(polygons, pages, strict=True):
            words = [*map(_as_one_word, lines)]
            lay_out(words, are_rectified=True)
            for word, polygon in zip(words, given, strict=True):
                word.polygon = polygon
            results.append(words)
        return results

    def recognize(self, crops: Images, options: Options) -> list[list[Word]]:
        """Reads images that are each one word or line."""
        (rectifier, recognizer), rescorer = self._reading_stages(), self._rescorer(options)
        margin = min(recognizer.end_margin, _GIVEN_MARGIN)
        oriented = [
            PageLines([shape], RIGHT, link_lines(crop, [shape], 0, margin))
            for crop, shape in zip(crops, rectifier.fit_crops(crops), strict=True)
        ]
        read_oriented(oriented, partial(_read, recognizer, rescorer), options.upright, False)
        pages = []
        for crop, lines in zip(crops, oriented, strict=True):
            word = _as_one_word(lines.best[0])
            word.polygon, word.line, word.block = whole_image(*crop.shape[1::-1]), 0, 0
            pages.append([word])
        return pages

    def _search(
        self, detector: Detector, images: Images, options: Options, min_scores: Sequence[float]
    ) -> list[list[Outline]]:
        size = options.size or self.settings.size
        return search(detector, images, min_scores, size, self.settings.long_side)

    def _rescorer(self, options: Options) -> Rescorer:
        return Rescorer(self.charset, self.settings.spelling_weight, options)

    def _reading_stages(self) -> tuple[Rectifier, Recognizer]:
        if self.reading_detector:
            raise InputError("this model reads only the words that it finds itself")
        if self.rectifier is None or self.recognizer is None:
            raise InputError("this model only outlines words: it has no recognizer")
        return self.rectifier, self.recognizer

    def _read_pages(
        self,
        images: Images,
        polygons: Sequence[Sequence[np.ndarray]],
        rescorer: Rescorer,
        upright: bool,
        as_given: bool,
    ) -> list[list[ReadLine]]:
        """The lines of each image. Polygons that are taken `as_given` are a line each."""
        rectifier, recognizer = self._reading_stages()
        gap = recognizer.link_gap if self.settings.split_words and not as_given else 0
        margin = recognizer.end_margin if gap else min(recognizer.end_margin, _GIVEN_MARGIN)
        directions = [page_direction(page, upright) for page in polygons]
        read, pages = partial(_read, recognizer, rescorer), rectifier(images, polygons, directions)
        if gap and any(map(is_square, self.charset.characters)):
            pages = [*map(partial(string_characters, read, upright), images, polygons, pages)]
        oriented = [
            PageLines(shapes, direction, link_lines(image, shapes, gap, margin))
            for image, direction, shapes in zip(images, directions, pages, strict=True)
        ]
        read_oriented(oriented, read, upright, gap > 0)
        return [lines.best for lines in oriented]

    def _read_stack(self, image: np.ndarray, rescorer: Rescorer, points: np.ndarray) -> Word:
        if self.recognizer is None:  # Boundary reads only what it finds.
            return Word(points_to_polygon(points))
        line = Line(image, points[None], [0], (_GIVEN_MARGIN,) * 2)
        return _as_one_word(*_read(self.recognizer, rescorer, [line]))

    def _words(self, read: ReadLine, outlines: list[Outline], threshold: float) -> list[Word]:
        """The believable words of a line."""
        line = read.line
        if self.settings.split_words:
            placed = place_words(read)
        else:
            placed = [PlacedWord(join_words(read), line.words[0], list(line.members))]
        kept = believable(placed, read.quality, threshold)
        readings = in_logical_order([word.reading for word in kept])
        return [
            _word(reading, points, max(outlines[i].score for i in held or line.members))
            for reading, (_, points, held) in zip(readings, kept, strict=True)
        ]


def _read(recognizer: Recognizer, rescorer: Rescorer, lines: Sequence[Line]) -> list[ReadLine]:
    lattices = recognizer([Region(line.image, line.region()) for line in lines])
    return [read_words(*pair, rescorer) for pair in zip(lines, lattices, strict=True)]


def _read_outline(image: np.ndarray, index: int, outline: Outline, rescorer: Rescorer) -> ReadLine:
    assert outline.lattice is not None
    line = Line(image, points_to_polygon(outline.polygon)[None], [index], (0, 0))
    return read_words(line, outline.lattice, rescorer)


def _as_one_word(read: ReadLine) -> Word:
    (reading,) = in_logical_order([join_words(read)])
    return _word(reading, read.line.words[0], 1.0)


def _word(reading: Reading, points: np.ndarray, score: float) -> Word:
    polygon = points_to_polygon(points)
    return Word(polygon, reading.text, score, reading.score, char_probs=reading.char_probs)


def _clip(words: list[Word], image: np.ndarray) -> list[Word]:
    size = np.array(image.shape[1::-1], np.float32)
    for word in words:
        word.polygon = word.polygon.clip(0, size)
    return words
