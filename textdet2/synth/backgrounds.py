"""What text is written on: photos, plain materials, and clutter that is not text."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from textdet2.errors import InputError
from textdet2.geometry.crops import resize
from textdet2.io.images import find_images, load_image
from textdet2.synth.colours import any_colour, gradient, mix, solid
from textdet2.synth.rng import Rng
from textdet2.synth.textures import any_grain, roughen

_SWATCHES = 400  # photos that are kept in memory, small, as the grounds of single words
_SWATCH_SIDE = 192


class Backgrounds:
    """Backgrounds from the user's photos, or generated ones if there are none."""

    def __init__(self, paths: Sequence[str | Path] = ()) -> None:
        self.photos: list[Path] = []
        for path in paths:
            found = find_images([path])
            if not found or not found[0].exists():
                raise InputError(f"{path}: no background images there")
            self.photos += found
        self._swatch_files = self.photos[:: len(self.photos) // _SWATCHES + 1]
        self._swatches: dict[Path, np.ndarray] = {}

    def scene(self, rng: Rng, shape: tuple[int, int]) -> np.ndarray:
        """A whole picture without text."""
        is_photo = bool(self.photos) and rng.chance(0.7)
        if is_photo:
            image = _cut(rng, load_image(rng.choice(self.photos)), shape, rng.uniform(0.6, 1))
        else:
            image = self.surface(rng, shape, max(shape) / 20)
        for _ in range(rng.randrange(5) if is_photo else rng.randint(2, 14)):
            _add_clutter(rng, image)
        return image

    def surface(self, rng: Rng, shape: tuple[int, ...], size: float) -> np.ndarray:
        """A board, wall or wrapper calm enough to carry letters `size` pixels high."""
        colour = any_colour(rng)
        if rng.chance(0.5):
            image = gradient(rng, colour, mix(colour, any_colour(rng), 0.4 * rng.random()), shape)
        else:
            image = solid(colour, shape)
        if self.photos and rng.chance(0.3):
            share = rng.uniform(0.1, 0.7)
            patch = _cut(rng, self._swatch(rng), shape, rng.uniform(0.3, 1))
            image = cv2.addWeighted(image, 1 - share, patch, share, 0)
        if rng.chance(0.3):
            image = roughen(rng, image, rng.log_uniform(3, 18), any_grain(rng, size))
        return image

    def clutter(self, rng: Rng, shape: tuple[int, ...]) -> np.ndarray:
        """A small picture of what a detector might take for a word."""
        if self.photos and rng.chance(0.6):
            return _cut(rng, self._swatch(rng), shape, rng.uniform(0.3, 1))
        image = self.surface(rng, shape, min(shape[:2]) / 2)
        for _ in range(rng.randint(2, 8)):
            _add_clutter(rng, image)
        return image

    def _swatch(self, rng: Rng) -> np.ndarray:
        file = rng.choice(self._swatch_files)
        if file not in self._swatches:
            self._swatches[file] = resize(load_image(file), _SWATCH_SIDE, _SWATCH_SIDE)
        return self._swatches[file]


def obstruct(rng: Rng, image: np.ndarray, polygon: np.ndarray, size: float) -> None:
    """Puts a wire, a fence or a leaf in front of a word, hiding less than a letter of it."""
    x, y = polygon[rng.randrange(len(polygon))].tolist()
    colour, angle = any_colour(rng), rng.uniform(0, 180)
    if rng.chance(0.4):
        axes = round(size * rng.uniform(0.3, 0.55)), round(size * rng.uniform(0.15, 0.35))
        cv2.ellipse(image, (round(x), round(y)), axes, angle, 0, 360, colour, -1, cv2.LINE_AA)
        return
    dx, dy = 6 * size * np.cos(np.radians(angle)), 6 * size * np.sin(np.radians(angle))
    thickness = max(round(size * rng.uniform(0.02, 0.1)), 1)
    for shift in size * rng.uniform(0.8, 2) * np.arange(*rng.choice(((1,), (1,), (-4, 5)))):
        ends = (round(x + shift - dx), round(y - dy)), (round(x + shift + dx), round(y + dy))
        cv2.line(image, *ends, colour, thickness, cv2.LINE_AA)


def _cut(rng: Rng, photo: np.ndarray, shape: tuple[int, ...], zoom: float) -> np.ndarray:
    """A new image of this shape from a random part of the photo, in shuffled colours at times."""
    scale = zoom * min(photo.shape[0] / shape[0], photo.shape[1] / shape[1])
    rows, columns = max(int(shape[0] * scale), 1), max(int(shape[1] * scale), 1)
    y, x = rng.randint(0, photo.shape[0] - rows), rng.randint(0, photo.shape[1] - columns)
    part = resize(photo[y : y + rows, x : x + columns], *shape[:2])
    return cv2.cvtColor(part, cv2.COLOR_RGB2BGR) if rng.chance(0.3) else part.copy()


def _add_clutter(rng: Rng, image: np.ndarray) -> None:
    """Panels, poles, rings, and the rows of windows, bars and dots that detectors take for text."""
    height, width = image.shape[:2]
    origin = np.array([rng.uniform(0, width), rng.uniform(0, height)])
    angle = rng.spread(0.3) + rng.choice((0, 0, 0, np.pi / 2, rng.uniform(0, np.pi)))
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    kind = rng.weighted({"panel": 3, "pole": 2, "ring": 1, "grid": 3})
    extent, counts = max(height, width), (1, 1)
    if kind == "grid":
        cell = np.array([rng.log_uniform(2, 24), rng.log_uniform(5, 40)])
        counts = (rng.randint(4, 16), rng.choice((1, 1, 2, 4, 7)))
    elif kind == "pole":
        cell = np.array([extent, rng.log_uniform(1, 12)])
    else:
        cell = extent * np.array([rng.log_uniform(0.04, 0.6), rng.log_uniform(0.04, 0.6)])
    corners = 20 if kind == "ring" else rng.choice((4, 4, 4, 3, 10)) if kind == "grid" else 4
    turns = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    outline = 0.7 * np.stack([np.cos(turns), np.sin(turns)], axis=1)
    centres = np.indices(counts).reshape(2, -1).T * rng.uniform(1.4, 2.4)
    shapes = list((16 * (origin + ((centres[:, None] + outline) * cell) @ axes)).astype(np.int32))
    if kind == "ring" or rng.chance(0.25):
        cv2.polylines(image, shapes, True, any_colour(rng), rng.randint(1, 3), cv2.LINE_AA, 4)
    else:
        cv2.fillPoly(image, shapes, any_colour(rng), cv2.LINE_AA, 4)
