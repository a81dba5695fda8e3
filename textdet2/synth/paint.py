"""Painting ink on a ground as a sign maker would: fills, outlines, shadows, relief and wear."""

import math

import cv2
import numpy as np

from textdet2.synth.colours import (
    Colour,
    any_colour,
    blend,
    contrasting,
    gradient,
    luminance,
    mix,
    solid,
)
from textdet2.synth.rng import Rng
from textdet2.synth.textures import any_grain, noise, roughen

_EFFECTS = {
    "none": 62.0,
    "outline": 12.0,
    "shadow": 8.0,
    "depth": 7.0,
    "glow": 4.0,
    "relief": 4.0,
    "hollow": 3.0,
}
_BLACK, _WHITE = (0.0, 0.0, 0.0), (255.0, 255.0, 255.0)


def paint_text(rng: Rng, image: np.ndarray, ink: np.ndarray, size: float, stroke: float) -> None:
    """Paints uint8 coverage on an image of the same size, in place, so that it stands out.

    `size` is the capital height and `stroke` the strokes' thickness, both in pixels.
    """
    ground, clutter = _under(image, ink)
    colour = contrasting(rng, ground, rng.uniform(35, 100) + 1.5 * clutter)
    effect = rng.weighted(_EFFECTS) if size >= 11 else "none"
    if effect in ("hollow", "relief") and stroke < 3:
        effect = "none"
    if effect == "outline":
        edge = contrasting(rng, colour, 80)
        blend(image, solid(edge, ink.shape), _grown(ink, size * rng.uniform(0.03, 0.1)))
        if stroke > 3 and rng.chance(0.4):  # the outline, not the fill, meets the ground
            colour = contrasting(rng, edge, 80)
    elif effect in ("shadow", "depth"):
        _cast_shadow(rng, image, ink, size, colour, is_solid=effect == "depth")
    elif effect == "glow":
        halo = cv2.convertScaleAbs(_soft(ink, size * rng.uniform(0.15, 0.4)), alpha=1.5)
        blend(image, solid(mix(any_colour(rng), ground, 0.3), ink.shape), halo)
    elif effect == "relief":
        colour = _emboss(rng, image, ink, size, ground)
    elif effect == "hollow":
        ink = cv2.subtract(_grown(ink, size * 0.04), cv2.erode(ink, None))
    if stroke > 2 and rng.chance(0.07):
        ink = _worn(rng, ink, stroke)
    blend(image, _fill(rng, colour, ground, ink.shape, size), ink)


def _under(image: np.ndarray, ink: np.ndarray) -> tuple[Colour, float]:
    """The mean and the spread of the colours under the ink."""
    mean, deviation = cv2.meanStdDev(image, mask=ink)
    return tuple(mean[:, 0].tolist()), luminance(tuple(deviation[:, 0].tolist()))


def _fill(
    rng: Rng, colour: Colour, ground: Colour, shape: tuple[int, ...], size: float
) -> np.ndarray:
    contrast = abs(luminance(colour) - luminance(ground))
    if rng.chance(0.25):
        other = contrasting(rng, ground, 0.6 * contrast)
        same_side = (luminance(other) > luminance(ground)) == (
            luminance(colour) > luminance(ground)
        )
        fill = gradient(rng, colour, other if same_side else mix(colour, ground, 0.5), shape)
    else:
        fill = solid(colour, shape)
    if rng.chance(0.15):
        fill = roughen(rng, fill, contrast * rng.uniform(0.08, 0.25), any_grain(rng, size / 3))
    return fill


def _cast_shadow(
    rng: Rng, image: np.ndarray, ink: np.ndarray, size: float, colour: Colour, is_solid: bool
) -> None:
    """A drop shadow, or if `is_solid` the side walls of raised letters."""
    angle, reach = rng.uniform(-0.6, 3.7), max(size * rng.uniform(0.04, 0.16), 1)
    dx, dy = reach * math.cos(angle), reach * math.sin(angle)
    shadow = _shifted(ink, dx, dy)
    if is_solid:
        for share in (0.33, 0.67):
            shadow = np.maximum(shadow, _shifted(ink, share * dx, share * dy))
    else:
        shadow = cv2.convertScaleAbs(_soft(shadow, reach * rng.random()), alpha=rng.uniform(0.4, 1))
    is_light = luminance(colour) > 90
    shade = mix(colour, _BLACK, rng.uniform(0.55, 1)) if is_light else contrasting(rng, colour, 70)
    blend(image, solid(shade, ink.shape), shadow)


def _emboss(rng: Rng, image: np.ndarray, ink: np.ndarray, size: float, ground: Colour) -> Colour:
    """Lights one edge of the letters and shades the other; returns a colour for their face."""
    angle, reach = rng.uniform(0, math.tau), max(size * rng.uniform(0.03, 0.07), 1)
    for sign, light in ((1, _WHITE), (-1, _BLACK)):
        edge = _shifted(ink, sign * reach * math.cos(angle), sign * reach * math.sin(angle))
        blend(image, solid(mix(ground, light, rng.uniform(0.5, 0.9)), ink.shape), edge)
    return mix(ground, _BLACK if luminance(ground) > 127 else _WHITE, rng.uniform(0.08, 0.35))


def _worn(rng: Rng, ink: np.ndarray, stroke: float) -> np.ndarray:
    """Flaking paint, or the separate dots of a display or a pin printer."""
    if rng.chance(0.3):
        pitch, dotted = max(round(stroke * rng.uniform(0.6, 1)), 3), ink.copy()
        dotted[::pitch] //= 4
        dotted[:, ::pitch] //= 4
        return dotted
    flakes = noise(rng, ink.shape, any_grain(rng, stroke))[..., 0]
    return np.minimum(ink, cv2.addWeighted(flakes, 6, flakes, 0, -rng.uniform(420, 560)))


def _grown(ink: np.ndarray, radius: float) -> np.ndarray:
    side = 2 * min(max(round(radius), 1), 6) + 1
    return cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))


def _soft(ink: np.ndarray, radius: float) -> np.ndarray:
    side = 2 * round(radius / 2) + 1
    return cv2.blur(cv2.blur(ink, (side, side)), (side, side))


def _shifted(ink: np.ndarray, dx: float, dy: float) -> np.ndarray:
    return cv2.warpAffine(ink, np.array([[1, 0, dx], [0, 1, dy]]), ink.shape[::-1])
