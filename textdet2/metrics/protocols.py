"""The protocols by name, with their options."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.geometry.boxes import upright_box
from textdet2.io.formats.parsing import to_quad
from textdet2.metrics import transcripts
from textdet2.metrics.deteval import count_icdar2013, count_totaltext
from textdet2.metrics.iou import count_iou, count_td500
from textdet2.metrics.lexicons import LexiconSource
from textdet2.metrics.pairing import pair_pages
from textdet2.metrics.tally import Tally

_BY_IOU = {"iou": count_iou, "td500": count_td500}
_BY_AREA = {"totaltext-deteval": count_totaltext, "icdar2013-deteval": count_icdar2013}
DETECTION_PROTOCOLS = (*_BY_IOU, *_BY_AREA)
TEXT_PROTOCOLS = ("end-to-end", "word-spotting", "recognition")
PROTOCOLS = DETECTION_PROTOCOLS + TEXT_PROTOCOLS


@dataclass(frozen=True)
class Scorer:
    """A way to score predictions.

    Attributes:
        name: one of `PROTOCOLS`. "recognition" is word accuracy on cropped words, which it gives
            as precision, recall and hmean alike.
        iou: the threshold of all but the DetEval protocols.
        area_thresholds: DetEval's area recall and area precision, if not the benchmark's own.
        quads: a detection without four corners becomes its smallest rectangle.
        boxes: labels and detections become their upright bounding boxes.
        case_sensitive, ignore_punctuation: how texts are compared.
        lexicon: replace each reading by the nearest entry of its image's lexicon.
        max_distance: drop a detection that is this far from every entry.
        weighted: weigh edits by the reading's character probabilities, where it has them.
    """

    name: str = "iou"
    iou: float = 0.5
    area_thresholds: tuple[float, float] | None = None
    quads: bool = False
    case_sensitive: bool = False
    ignore_punctuation: bool = False
    lexicon: LexiconSource | None = None
    max_distance: float = 1.5
    weighted: bool = True
    boxes: bool = False

    def __post_init__(self) -> None:
        if self.name not in PROTOCOLS:
            raise InputError(f"unknown protocol {self.name!r}; choose from {', '.join(PROTOCOLS)}")
        if not all(0 < value < 1 for value in (self.iou, *(self.area_thresholds or ()))):
            raise InputError("overlap thresholds must lie between 0 and 1")
        if not self.max_distance > 0:
            raise InputError("the greatest lexicon distance must be above 0")
        if self.area_thresholds and self.name not in _BY_AREA:
            raise InputError(f"area thresholds belong to DetEval, not to {self.name}")
        if self.iou != Scorer.iou and self.name in (*_BY_AREA, "recognition"):
            raise InputError(f"{self.name} has no IoU threshold")
        compares_text = self.lexicon or self.case_sensitive or self.ignore_punctuation
        if compares_text and self.name in DETECTION_PROTOCOLS:
            raise InputError(f"{self.name} scores outlines only; to score text, use end-to-end")

    def __str__(self) -> str:
        """The name and the options that differ from the defaults, to quote beside a score."""
        options = [
            f"{name}={value}" if name != "lexicon" else name
            for name, value in vars(self).items()
            if name != "name" and value != getattr(Scorer, name)
        ]
        return self.name + (f" ({', '.join(options)})" if options else "")

    def count(self, truth: Page, prediction: Page | None) -> Tally:
        """Score one image. Without a prediction, nothing was detected in it."""
        detections = [word for word in prediction.words if not word.ignore] if prediction else []
        if self.quads:
            detections = [replace(word, polygon=to_quad(word.polygon)) for word in detections]
        if self.boxes:
            truth = replace(truth, words=[*map(_boxed, truth.words)])
            detections = [*map(_boxed, detections)]
        if self.name in _BY_AREA:
            return _BY_AREA[self.name](truth.words, detections, *(self.area_thresholds or ()))
        if self.name in _BY_IOU:
            return _BY_IOU[self.name](truth.words, detections, self.iou)
        truths = list(map(self._prepare_truth, truth.words))
        if self.name == "recognition":
            return self._count_crop(truth, truths, detections)
        return count_iou(truths, self._read(truth, detections), self.iou, self._is_correct)

    def pool(self, pairs: Iterable[tuple[Page, Page | None]]) -> Tally:
        """Score many images, each given as its truth and its prediction."""
        return sum((self.count(*pair) for pair in pairs), Tally())

    def _count_crop(self, page: Page, truths: list[Word], detections: list[Word]) -> Tally:
        if len(truths) > 1 or len(detections) > 1:
            raise InputError(f"{page.image}: recognition scores one word an image; use end-to-end")
        if not truths or truths[0].ignore:
            return Tally()
        hit = sum(self._is_correct(truths[0], word) for word in self._read(page, detections))
        return Tally(1, 1, hit, hit)

    def _prepare_truth(self, word: Word) -> Word:
        """A truth whose text is unknown, or not asked for, is don't-care."""
        text = word.text
        if text and self.name == "word-spotting":
            text = transcripts.dictionary_form(text)
        return replace(word, text=text, ignore=word.ignore or not text)

    def _read(self, page: Page, detections: list[Word]) -> list[Word]:
        """The detections as the lexicon, if any, corrects and thins them."""
        if self.lexicon is None or not detections:
            return detections
        lexicon = self.lexicon(page)
        limit = float("inf") if self.name == "recognition" else self.max_distance
        corrected = []
        for word in map(self._clean, detections):
            probs = word.char_probs if self.weighted else None
            if match := lexicon.match_within(limit, word.text or "", probs):
                corrected.append(replace(word, text=match.word, char_probs=None))
        return corrected

    def _clean(self, word: Word) -> Word:
        return transcripts.without_punctuation(word) if self.ignore_punctuation else word

    def _is_correct(self, truth: Word, detection: Word) -> bool:
        wanted, read = (
            transcripts.comparable(self._clean(word).text, self.case_sensitive)
            for word in (truth, detection)
        )
        accepted = transcripts.accepted_readings(wanted) if self.name == "end-to-end" else {wanted}
        return bool(detection.text) and read in accepted


def evaluate(
    truths: Sequence[Page], predictions: Sequence[Page], protocol: str = "iou", **options: Any
) -> Tally:
    """Score a dataset, pairing pages by image name. The options are those of `Scorer`."""
    return Scorer(protocol, **options).pool(pair_pages(truths, predictions))


def _boxed(word: Word) -> Word:
    return replace(word, polygon=upright_box(word.polygon))
