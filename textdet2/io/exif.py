"""The EXIF orientations: how a viewer turns the pixels that a file stores."""

from typing import NamedTuple

import cv2
import numpy as np


class Turn(NamedTuple):
    """From stored to shown: first swap the axes, then mirror the shown x and y."""

    swap: bool = False
    mirror_x: bool = False
    mirror_y: bool = False

    def size(self, size: tuple[int, int]) -> tuple[int, int]:
        """The shown size for a stored one, and the other way round."""
        return size[::-1] if self.swap else size

    def show(self, pixels: np.ndarray) -> np.ndarray:
        """Stored pixels as they are shown. It may overwrite them, to spare a copy."""
        pixels = cv2.transpose(pixels) if self.swap else pixels
        for mirror, axis in ((self.mirror_x, 1), (self.mirror_y, 0)):
            pixels = cv2.flip(pixels, axis, pixels) if mirror else pixels
        return pixels

    def to_shown(self, points: np.ndarray, shown_size: tuple[int, int]) -> np.ndarray:
        """Where (P, 2) points of the stored image lie in the shown one."""
        points = points[:, ::-1] if self.swap else points
        return np.where((self.mirror_x, self.mirror_y), shown_size - points, points)

    def to_stored(self, points: np.ndarray, shown_size: tuple[int, int]) -> np.ndarray:
        """Where (P, 2) points of the shown image lie in the stored one."""
        points = np.where((self.mirror_x, self.mirror_y), shown_size - points, points)
        return points[:, ::-1] if self.swap else points


UPRIGHT = Turn()
_TURNS: dict[object, Turn] = {
    2: Turn(mirror_x=True),
    3: Turn(mirror_x=True, mirror_y=True),
    4: Turn(mirror_y=True),
    5: Turn(swap=True),
    6: Turn(swap=True, mirror_x=True),
    7: Turn(swap=True, mirror_x=True, mirror_y=True),
    8: Turn(swap=True, mirror_y=True),
}


def turn_for(orientation: object) -> Turn:
    """The turn that a value of the Orientation tag asks for. Viewers pass over unknown ones."""
    return _TURNS.get(orientation, UPRIGHT)
