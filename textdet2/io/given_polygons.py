"""The polygons to read on each page, in place of finding words."""

from collections.abc import Iterable

import numpy as np

from textdet2.document import Page


class GivenPolygons(dict[str, dict[int, list[np.ndarray]]]):
    """By image and page number. It is a task for `Reader.map`, and can be sent a part at a time."""

    def __call__(self, page: Page) -> list[np.ndarray]:
        return self.get(page.image, {}).get(page.page or 1, [])

    def only(self, images: Iterable[str]) -> "GivenPolygons":
        return GivenPolygons({image: self[image] for image in images if image in self})
