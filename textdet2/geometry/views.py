"""A detector's input, before its pixels are made."""

from typing import NamedTuple

import cv2
import numpy as np

from textdet2.geometry.crops import border_colour, resize


class View(NamedTuple):
    """Pixels to be scaled to `size`, and centred in `padded` on a ground of their border's colour.

    Both sizes are a width and a height.
    """

    window: np.ndarray
    size: np.ndarray
    padded: np.ndarray

    @property
    def margin(self) -> np.ndarray:
        """On the left and at the top."""
        return (self.padded - self.size) // 2

    def pixels(self) -> np.ndarray:
        pixels = resize(self.window, *self.size[::-1])
        if not (spare := self.padded - self.size).any():
            return pixels
        (left, top), (right, bottom) = self.margin, spare - self.margin
        sides, (ground, _) = (top, bottom, left, right), border_colour(pixels)
        return cv2.copyMakeBorder(pixels, *sides, cv2.BORDER_CONSTANT, value=ground)
