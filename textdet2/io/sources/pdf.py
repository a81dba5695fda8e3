"""The pages of a PDF, rendered by PDFium as a viewer shows them."""

import math
import re
import threading
from collections.abc import Generator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from textdet2.errors import InputError, import_extra
from textdet2.io.sources.base import Source

# Saved coordinates are pixels at this scale, so a change to any of the three would shift labels.
DPI = 200
MAX_PAGE_PIXELS = 40_000_000
MAX_PAGE_SIDE = 30_000

_POINTS_PER_INCH = 72
_PDFIUM = threading.Lock()  # No two threads may be inside PDFium, even for different documents.


class PdfSource(Source):
    """Opens the document anew for each page, since PDFium keeps all that it has parsed."""

    def __init__(self, pdf: Path | bytes) -> None:
        self._pdf = pdf.absolute() if isinstance(pdf, Path) else pdf
        with self._document() as document:
            self._count = len(document)

    def __len__(self) -> int:
        return self._count

    def size(self, index: int) -> tuple[int, int]:
        with self._page(index) as page:
            width, height = (math.ceil(side * _scale(page)) for side in page.get_size())
            return width, height

    def load(self, index: int, exif: bool = True) -> np.ndarray:
        with (
            self._page(index) as page,
            closing(page.render(_scale(page), rev_byteorder=True)) as bitmap,
        ):
            return bitmap.to_numpy().copy()

    @contextmanager
    def _document(self) -> Generator[Any]:
        """Everything is closed under the lock: the garbage collector would do it in any thread."""
        pdfium = import_extra("pypdfium2", "pdf")
        with _PDFIUM:
            try:
                document = pdfium.PdfDocument(self._pdf)
            except pdfium.PdfiumError as error:
                if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                    raise InputError("the PDF is encrypted; save a copy that is not") from None
                raise InputError("the PDF is damaged, cut short or without pages") from None
            with closing(document):
                document.init_forms()  # or what was typed into a form would not show
                yield document

    @contextmanager
    def _page(self, index: int) -> Generator[Any]:
        with self._document() as document:
            try:
                page = document[index]
            except RuntimeError:
                raise InputError(f"the PDF is damaged at page {index + 1}") from None
            with closing(page):
                yield page


def is_pdf(header: bytes) -> bool:
    """Viewers allow text, such as a mail's header, before the signature."""
    return re.match(rb"[^\0]*%PDF-", header) is not None


def _scale(page: Any) -> float:
    """Pixels per point: `DPI`, or as near as the limits allow."""
    width, height = page.get_size()
    return min(
        DPI / _POINTS_PER_INCH,
        math.sqrt(MAX_PAGE_PIXELS / (width * height)),
        MAX_PAGE_SIDE / max(width, height),
    )
