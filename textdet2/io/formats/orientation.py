"""Bring results into line with labels that ignore their images' EXIF orientation."""

from dataclasses import replace

import numpy as np
from PIL import ExifTags, Image

from textdet2.document import Page
from textdet2.io.images import image_size

# By EXIF orientation: whether to mirror the viewer's x and y, before swapping them from 5 up.
_MIRRORED = {2: (1, 0), 3: (1, 1), 4: (0, 1), 5: (0, 0), 6: (1, 0), 7: (1, 1), 8: (0, 1)}


def to_stored_pixels(page: Page, image: str) -> Page:
    """A page in the coordinates of the file's stored pixels.

    It is turned only if it states its size, and that is the size at which viewers show the image.
    """
    size = image_size(image)
    with Image.open(image) as opened:
        orientation = opened.getexif().get(ExifTags.Base.Orientation, 1)
    if orientation not in _MIRRORED or (page.width, page.height) != size:
        return page
    step = -1 if orientation >= 5 else 1
    words = [
        replace(w, polygon=np.where(_MIRRORED[orientation], size - w.polygon, w.polygon)[:, ::step])
        for w in page.words
    ]
    width, height = size[::step]
    return replace(page, width=width, height=height, words=words)
