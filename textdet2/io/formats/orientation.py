"""Between what viewers show and labels that ignore their images' EXIF orientation."""

from dataclasses import replace

from textdet2.document import Page
from textdet2.io.exif import UPRIGHT
from textdet2.io.sources import open_source


def to_stored_pixels(page: Page, image: str) -> Page:
    """A page in the coordinates of the file's stored pixels.

    It is turned only if it states its size, and that is the size at which viewers show the image.
    """
    with open_source(image) as source:
        stored, turn = source.size(0), source.turn()
    shown = turn.size(stored)
    if turn == UPRIGHT or (page.width, page.height) != shown:
        return page
    words = [replace(word, polygon=turn.to_stored(word.polygon, shown)) for word in page.words]
    return replace(page, width=stored[0], height=stored[1], words=words)


def to_shown_pixels(page: Page) -> Page:
    """Labels of a file's stored pixels, in the coordinates that viewers and Detectron2 use."""
    with open_source(page.image) as source:
        shown, turn = source.turn().size(source.size(0)), source.turn()
    if turn == UPRIGHT:
        return page
    words = [replace(word, polygon=turn.to_shown(word.polygon, shown)) for word in page.words]
    return replace(page, width=shown[0], height=shown[1], words=words)
