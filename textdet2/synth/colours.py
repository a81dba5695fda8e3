"""Colours as signs and print use them, and smooth fields of colour."""

import colorsys

import cv2
import numpy as np

from textdet2.synth.rng import Rng

Colour = tuple[float, ...]


def luminance(colour: Colour) -> float:
    """Perceived lightness, from 0 to 255."""
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def grey(rng: Rng, low: float, high: float, tint: float = 12) -> Colour:
    """A nearly neutral colour with a level between `low` and `high`."""
    level = rng.uniform(low, high)
    return tuple(min(max(level + rng.spread(tint), 0), 255) for _ in range(3))


def any_colour(rng: Rng) -> Colour:
    """White, black or grey about half the time, else a hue that leans to red and yellow."""
    kind = rng.random()
    if kind < 0.5:
        return grey(rng, *((200, 255) if kind < 0.23 else (0, 55) if kind < 0.41 else (55, 200)))
    hue = rng.uniform(-0.04, 0.17) % 1 if rng.chance(0.4) else rng.random()
    return colorsys.hsv_to_rgb(hue, rng.uniform(0.25, 1), rng.uniform(60, 255))


def contrasting(rng: Rng, ground: Colour, contrast: float) -> Colour:
    """A colour whose luminance differs from the ground's by `contrast`, or as far as it can."""
    level = luminance(ground)
    for _ in range(10):
        colour = any_colour(rng)
        if abs(luminance(colour) - level) >= contrast:
            return colour
    return (0.0, 0.0, 0.0) if level > 127 else (255.0, 255.0, 255.0)


def paper_and_ink(rng: Rng) -> tuple[Colour, Colour]:
    """Mostly dark on white; at times tinted stock, coloured ink or a dark screen."""
    kind = rng.random()
    if kind < 0.75:
        return grey(rng, 215, 280, tint=8), grey(rng, -20, 90)
    paper = mix(any_colour(rng), (255, 255, 255), 0.75) if kind < 0.88 else grey(rng, 5, 60, 20)
    return paper, contrasting(rng, paper, 100)


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from `a` to `b`."""
    return tuple(x + (y - x) * share for x, y in zip(a[:3], b[:3], strict=True))


def solid(colour: Colour, shape: tuple[int, ...]) -> np.ndarray:
    """An image of one colour."""
    image = np.empty((*shape[:2], 3), np.uint8)
    image[0] = colour[:3]
    image[1:] = image[0]  # copying rows is far faster than broadcasting pixels
    return image


def gradient(rng: Rng, a: Colour, b: Colour, shape: tuple[int, ...]) -> np.ndarray:
    """An image that drifts between two colours: downwards, across, or in patches."""
    rows, columns = rng.choice(((2, 1), (3, 1), (5, 1), (1, 2), (2, 3), (3, 8)))
    shares = rng.array(rows, columns, 1) / 255
    knots = (np.array(a[:3]) * (1 - shares) + np.array(b[:3]) * shares).astype(np.uint8)
    return cv2.resize(knots, shape[1::-1])


def blend(image: np.ndarray, paint: np.ndarray, coverage: np.ndarray) -> None:
    """Lays `paint` over `image`, in place, where the uint8 `coverage` says."""
    weight = coverage.astype(np.float32)
    cv2.blendLinear(paint, image, weight, 255 - weight, image)
