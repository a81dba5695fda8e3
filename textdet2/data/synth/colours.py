"""Colours as signs and print use them, and smooth fields of colour."""

import colorsys

import cv2
import numpy as np

from textdet2.data.synth.dice import Dice

Colour = tuple[float, ...]


def luminance(colour: Colour) -> float:
    """Perceived lightness, from 0 to 255."""
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def grey(dice: Dice, low: float, high: float, tint: float = 12) -> Colour:
    """A nearly neutral colour with a level between `low` and `high`."""
    level = dice.uniform(low, high)
    return tuple(min(max(level + dice.spread(tint), 0), 255) for _ in range(3))


def any_colour(dice: Dice) -> Colour:
    """White, black or grey about half the time, else a hue that leans to red and yellow."""
    kind = dice.random()
    if kind < 0.5:
        return grey(dice, *((200, 255) if kind < 0.23 else (0, 55) if kind < 0.41 else (55, 200)))
    hue = dice.uniform(-0.04, 0.17) % 1 if dice.chance(0.4) else dice.random()
    return colorsys.hsv_to_rgb(hue, dice.uniform(0.25, 1), dice.uniform(60, 255))


def contrasting(dice: Dice, ground: Colour, contrast: float) -> Colour:
    """A colour whose luminance differs from the ground's by `contrast`, or as far as it can."""
    level = luminance(ground)
    for _ in range(10):
        colour = any_colour(dice)
        if abs(luminance(colour) - level) >= contrast:
            return colour
    return (0.0, 0.0, 0.0) if level > 127 else (255.0, 255.0, 255.0)


def paper_and_ink(dice: Dice) -> tuple[Colour, Colour]:
    """Mostly dark on white; at times tinted stock, coloured ink or a dark screen."""
    kind = dice.random()
    if kind < 0.75:
        return grey(dice, 215, 280, tint=8), grey(dice, -20, 90)
    paper = mix(any_colour(dice), (255, 255, 255), 0.75) if kind < 0.88 else grey(dice, 5, 60, 20)
    return paper, contrasting(dice, paper, 100)


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from `a` to `b`."""
    return tuple(x + (y - x) * share for x, y in zip(a[:3], b[:3], strict=True))


def solid(colour: Colour, shape: tuple[int, ...]) -> np.ndarray:
    """An image of one colour."""
    image = np.empty((*shape[:2], 3), np.uint8)
    image[0] = colour[:3]
    image[1:] = image[0]  # copying rows is far faster than broadcasting pixels
    return image


def gradient(dice: Dice, a: Colour, b: Colour, shape: tuple[int, ...]) -> np.ndarray:
    """An image that drifts between two colours: downwards, across, or in patches."""
    rows, columns = dice.choice(((2, 1), (3, 1), (5, 1), (1, 2), (2, 3), (3, 8)))
    shares = dice.array(rows, columns, 1) / 255
    knots = (np.array(a[:3]) * (1 - shares) + np.array(b[:3]) * shares).astype(np.uint8)
    return cv2.resize(knots, shape[1::-1])


def blend(image: np.ndarray, paint: np.ndarray, coverage: np.ndarray) -> None:
    """Lays `paint` over `image`, in place, where the uint8 `coverage` says."""
    weight = coverage.astype(np.float32)
    cv2.blendLinear(paint, image, weight, 255 - weight, image)
