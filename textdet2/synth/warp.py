"""Bending a flat block and viewing it in perspective.

Flat coordinates are the block's pixels. A bend acts on them, measured from the block's centre, and
a homography then gives picture coordinates.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from textdet2.synth.rng import Rng

K = 7  # label points along each side of a word
_GRID_STEP = 4  # a bend is inverted exactly every few pixels, and interpolated between
_ALONG = np.concatenate([np.linspace(0, 1, K), np.linspace(1, 0, K)])
_DOWN = np.repeat([0.0, 1.0], K)

XY = tuple[np.ndarray, np.ndarray]


class Bend(Protocol):
    """An invertible distortion of the plane."""

    def forward(self, x: np.ndarray, y: np.ndarray) -> XY:
        """Bent coordinates from flat ones."""

    def backward(self, x: np.ndarray, y: np.ndarray) -> XY:
        """Flat coordinates from bent ones."""


@dataclass
class Arc:
    """Letters stand on a circle, as on a badge: outside it if the radius is positive."""

    radius: float

    def forward(self, x: np.ndarray, y: np.ndarray) -> XY:
        reach, angle = self.radius - y, x / self.radius
        return reach * np.sin(angle), self.radius - reach * np.cos(angle)

    def backward(self, x: np.ndarray, y: np.ndarray) -> XY:
        sign, up = math.copysign(1, self.radius), self.radius - y
        angle = np.arctan2(sign * x, sign * up)
        # The angle jumps opposite the block. Send that sector to the blank centre, or a
        # ghost of the block would be interpolated across the jump.
        reach = np.hypot(x, up) * (np.abs(angle) < 2.4)
        return self.radius * angle, self.radius - sign * reach


@dataclass
class Wave:
    """Letters stay upright while their baseline and height swell, as on a flag or a bottle."""

    lift: float
    swell: float
    frequency: float
    phase: float

    def forward(self, x: np.ndarray, y: np.ndarray) -> XY:
        wave = np.cos(self.frequency * x + self.phase)
        return x, y * (1 + self.swell * wave) + self.lift * wave

    def backward(self, x: np.ndarray, y: np.ndarray) -> XY:
        wave = np.cos(self.frequency * x + self.phase)
        return x, (y - self.lift * wave) / (1 + self.swell * wave)


@dataclass
class Warp:
    """The map from a block of this (height, width) to a picture."""

    shape: tuple[int, ...]
    view: np.ndarray
    bend: Bend | None = None

    def rings(self, boxes: np.ndarray) -> np.ndarray:
        """(N, 2K, 2) picture polygons of (N, 4) flat boxes, clockwise from their top left."""
        left, top, right, bottom = boxes.T[..., None]
        x = left - self.shape[1] / 2 + (right - left) * _ALONG
        y = top - self.shape[0] / 2 + (bottom - top) * _DOWN
        points = np.empty((*x.shape, 2))
        points[..., 0], points[..., 1] = self.bend.forward(x, y) if self.bend else (x, y)
        return cv2.perspectiveTransform(points, self.view) if len(points) else points

    def render(
        self, flat: np.ndarray, corner: np.ndarray, size: tuple[int, ...], **border: object
    ) -> np.ndarray:
        """The (height, width) window of the picture whose top left is at `corner`."""
        height, width = size[:2]
        step = _GRID_STEP if self.bend else 1
        cells = np.array(
            [[step, 0, corner[0] + step / 2], [0, step, corner[1] + step / 2], [0, 0, 1]]
        )
        back = np.linalg.solve(self.view, cells)
        centre_x, centre_y = self.shape[1] / 2 - 0.5, self.shape[0] / 2 - 0.5
        if self.bend is None:
            back = np.array([[1, 0, centre_x], [0, 1, centre_y], [0, 0, 1]]) @ back
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpPerspective(flat, back, (width, height), flags=flags, **border)
        grid = np.empty((height // step + 3, width // step + 3, 2), np.float32)
        grid[..., 0] = np.arange(-1, grid.shape[1] - 1)
        grid[..., 1] = np.arange(-1, grid.shape[0] - 1)[:, None]
        bent = cv2.perspectiveTransform(grid, back)
        x, y = self.bend.backward(bent[..., 0], bent[..., 1])
        sources = cv2.resize(cv2.merge([x + centre_x, y + centre_y]), None, fx=step, fy=step)
        sources = sources[step : step + height, step : step + width]
        return cv2.remap(flat, sources, None, cv2.INTER_LINEAR, **border)


def random_bend(rng: Rng, shape: tuple[int, ...], size: float) -> Bend:
    """An arc or a wave for a block of letters `size` pixels high."""
    height, width = shape
    sign = 1 if rng.chance(0.6) else -1
    if rng.chance(0.72):
        return Arc(sign * max(width / rng.uniform(0.4, 3.2), 0.5 * height + 1.5 * size))
    frequency = rng.uniform(2.0, 6.5) / max(width, 3 * size)
    phase = rng.uniform(0, math.tau) if rng.chance(0.4) else 0.0
    return Wave(-sign * rng.uniform(0.1, 0.55) / frequency, rng.spread(0.3), frequency, phase)


def random_view(rng: Rng, shape: tuple[int, ...], degrees: float, tilt: float) -> np.ndarray:
    """A homography about the origin: a turn, and shear and foreshortening by `tilt`, 0 to 1."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    slant, rise, extent = rng.spread(0.45 * tilt), rng.spread(0.4 * tilt), max(shape)
    return np.array(
        [
            [cos - sin * rise, cos * slant - sin, 0],
            [sin + cos * rise, sin * slant + cos, 0],
            [rng.spread(0.6 * tilt) / extent, rng.spread(0.3 * tilt) / extent, 1],
        ]
    )


def loosened(rng: Rng, boxes: np.ndarray, size: float) -> np.ndarray:
    """Ink boxes with the small margin that people leave when they outline a word."""
    across, down = (size * rng.uniform(0.02, 0.13) + 0.4 for _ in range(2))
    return boxes + np.array([-across, -down, across, down])
