"""An OCRmyPDF plugin that reads with textdet2: `ocrmypdf --plugin textdet2.ocrmypdf`."""

import argparse
from collections.abc import Set
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from ocrmypdf import BadArgsError, OcrEngine, OrientationConfidence, hookimpl
from ocrmypdf.builtin_plugins import tesseract_ocr

import textdet2
from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.geometry.headings import main_heading, quarter_turns, word_headings
from textdet2.io.formats import write_pages
from textdet2.model_zoo import DEFAULT_MODEL
from textdet2.reader import Reader
from textdet2.text.script import is_square

# The confidence in a page's turn, if this many letters all agree. OCRmyPDF acts from 14.
_FULL_CONFIDENCE, _ENOUGH_LETTERS = 20.0, 12
_NO_SANDWICH = "textdet2 does not support --pdf-renderer sandwich; leave that option out"


class Engine(OcrEngine):
    """Gives OCRmyPDF each page as hOCR, from which that makes the PDF's text."""

    @staticmethod
    def version() -> str:
        return textdet2.__version__

    @staticmethod
    def creator_tag(options: Any) -> str:
        return str(Engine())

    def __str__(self) -> str:
        return f"textdet2 {self.version()}"

    @staticmethod
    def languages(options: Any) -> Set[str]:
        """None are listed, so that any is accepted. The recognizer decides what can be read."""
        return set()

    @staticmethod
    def get_orientation(input_file: Path, options: Any) -> OrientationConfidence:
        page = _reader(options)(input_file)
        if not page.words:
            return OrientationConfidence(0, 0.0)
        turns = quarter_turns(_headings(page))
        texts = [word.text or "" for word in page.words]
        # Chinese or Japanese that runs downwards may be a column on an upright page.
        votes = [
            sum(c.isalpha() and not (turn == 1 and is_square(c)) for c in text)
            for text, turn in zip(texts, turns, strict=True)
        ]
        letters, totals = sum(map(str.isalpha, page.text)), np.bincount(turns, votes)
        share = totals.max() / max(letters, _ENOUGH_LETTERS)
        return OrientationConfidence(90 * int(totals.argmax()), _FULL_CONFIDENCE * float(share))

    @staticmethod
    def get_deskew(input_file: Path, options: Any) -> float:
        page = _reader(options)(input_file)
        if not page.words:
            return 0.0
        return float((np.angle(main_heading(_headings(page)), deg=True) + 45) % 90 - 45)

    @staticmethod
    def generate_hocr(input_file: Path, output_hocr: Path, output_text: Path, options: Any) -> None:
        page = _reader(options)(input_file)
        write_pages([page], "hocr", output_hocr)
        write_pages([page], "text", output_text)

    @staticmethod
    def generate_pdf(input_file: Path, output_pdf: Path, output_text: Path, options: Any) -> None:
        raise BadArgsError(_NO_SANDWICH)


@hookimpl
def initialize(plugin_manager: Any) -> None:
    """Tesseract's own plugin would insist that Tesseract is installed."""
    plugin_manager.unregister(tesseract_ocr)


@hookimpl
def register_options() -> dict[str, type]:
    """OCRmyPDF looks at Tesseract's options whatever the engine."""
    return tesseract_ocr.register_options()


@hookimpl
def add_options(parser: argparse.ArgumentParser) -> None:
    tesseract_ocr.add_options(parser)
    add = parser.add_argument_group("textdet2").add_argument
    add("--textdet2-model", metavar="NAME|FILE", help="as --model of `textdet2 spot`")
    add("--textdet2-recognizer", metavar="NAME|PATH", help="a PP-OCR model, for other scripts")


@hookimpl
def check_options(options: Any) -> None:
    if options.ocr_engine == "tesseract":
        raise BadArgsError("--ocr-engine tesseract does not go with --plugin textdet2.ocrmypdf")
    if options.pdf_renderer == "sandwich":
        raise BadArgsError(_NO_SANDWICH)
    try:
        _reader(options)
    except InputError as error:
        raise BadArgsError(str(error)) from None


@hookimpl
def get_ocr_engine(options: Any) -> Engine | None:
    return None if getattr(options, "ocr_engine", None) == "none" else Engine()


def _reader(options: Any) -> Reader:
    """Threads share one. Each process has its own, and then takes one core."""
    model, recognizer = (getattr(options, f"textdet2_{n}", None) for n in ("model", "recognizer"))
    return _open(model or DEFAULT_MODEL, recognizer, options.jobs if options.use_threads else 1)


@cache
def _open(model: str, recognizer: str | None, threads: int | None) -> Reader:
    return Reader(model, recognizer=recognizer, threads=threads or None)


def _headings(page: Page) -> np.ndarray:
    return word_headings(np.stack([word.points for word in page.words]))
