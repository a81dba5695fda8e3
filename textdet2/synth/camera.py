"""What cameras and scanners do to a picture. `size` is its smallest text's height in pixels."""

import math

import cv2
import numpy as np

from textdet2.synth.colours import grey, luminance
from textdet2.synth.rng import Rng
from textdet2.synth.textures import noise, roughen

_DEVICES = {"screen": 30, "scanner": 30, "fax": 17, "camera": 23}


def photograph(rng: Rng, image: np.ndarray, size: float) -> np.ndarray:
    """Uneven light, blur, poor exposure, noise and compression, each in some pictures."""
    if rng.chance(0.4):
        image = _light(rng, image)
    if rng.chance(0.6):
        image = _blur(rng, image, size * rng.uniform(0.02, 0.1))
    if rng.chance(0.5):
        image = _expose(rng, image)
    if rng.chance(0.5):
        grain = rng.choice((1, 1, 1.5, 2.5))
        image = roughen(rng, image, rng.log_uniform(1.5, 9), (grain, grain), rng.chance(0.5))
    if rng.chance(0.1):
        image = cv2.addWeighted(image, 2, cv2.blur(image, (3, 3)), -1, 0)  # sharpening halos
    return _compress(rng, image, size) if rng.chance(0.35) else image


def close_up(rng: Rng, image: np.ndarray, size: float) -> np.ndarray:
    """`photograph` for a picture of one word, which may also be burnt out or gloomy."""
    kind = rng.random()
    if kind < 0.08:  # lit letters bloom: blurred, then clipped
        image = cv2.GaussianBlur(image, (0, 0), size * rng.uniform(0.03, 0.06))
        gain, level = rng.uniform(1.5, 3), luminance(cv2.mean(image))
        image = cv2.addWeighted(image, gain, image, 0, rng.uniform(110, 200) - gain * level)
        return photograph(rng, image, size / 2)
    image = photograph(rng, image, size)
    if kind < 0.16:
        gain = min(rng.uniform(7, 16) / (cv2.meanStdDev(image)[1].mean() + 1), 1)
        return cv2.convertScaleAbs(image, alpha=gain, beta=(1 - gain) * rng.uniform(10, 120))
    return image


def scan(rng: Rng, image: np.ndarray, size: float, is_screen: bool = False) -> np.ndarray:
    """A screenshot, a scan, a fax or a photo of a page."""
    device = "screen" if is_screen else rng.weighted(_DEVICES)
    if device == "camera":
        return photograph(rng, image, 0.8 * size)
    if device == "screen":
        if rng.chance(0.25):
            image = _fringe(image)
        return _compress(rng, image, size) if rng.chance(0.2) else image
    image = cv2.GaussianBlur(image, (0, 0), min(size * rng.uniform(0.03, 0.07), 1.5))
    if device == "fax":
        return _photocopy(rng, image, size)
    image = roughen(rng, image, rng.log_uniform(1, 8))
    return _compress(rng, image, size) if rng.chance(0.4) else image


def _fringe(image: np.ndarray) -> np.ndarray:
    """The coloured edges of text that is smoothed on a screen's red, green and blue stripes."""
    taps = np.array([[[0.33, 0.67, 0]], [[0.1, 0.8, 0.1]], [[0, 0.67, 0.33]]])
    return cv2.merge([cv2.filter2D(image[..., i], -1, taps[i]) for i in range(3)])


def _light(rng: Rng, image: np.ndarray) -> np.ndarray:
    """Soft shading, glare, or the hard edge of a shadow."""
    blob = max(image.shape) * rng.uniform(0.15, 0.6)
    field = noise(rng, image.shape, (blob, blob))
    if rng.chance(0.2):
        field = cv2.addWeighted(field, 12, field, 0, -1400)
        field = cv2.convertScaleAbs(field, alpha=0.22, beta=80)
    if rng.chance(0.25):
        return cv2.addWeighted(image, 0.8, field, 0.8, -70)
    return cv2.multiply(image, field, scale=1 / 135)


def _blur(rng: Rng, image: np.ndarray, sigma: float) -> np.ndarray:
    height, width = image.shape[:2]
    kind = rng.random()
    if kind < 0.3:  # shake
        reach, angle = min(1.8 * sigma, 5), rng.spread(math.pi)
        centre = math.ceil(reach)
        kernel = np.zeros((2 * centre + 1, 2 * centre + 1), np.uint8)
        dx, dy = round(16 * reach * math.cos(angle)), round(16 * reach * math.sin(angle))
        ends = (16 * centre - dx, 16 * centre - dy), (16 * centre + dx, 16 * centre + dy)
        cv2.line(kernel, *ends, (255,), 1, cv2.LINE_8, 4)
        kernel |= kernel[::-1, ::-1]  # symmetric, so that the picture does not move
        return cv2.filter2D(image, -1, kernel / kernel.sum())
    if kind < 0.5 and sigma > 0.6:  # too few pixels
        small = max(round(width / (1.7 * sigma)), 1), max(round(height / (1.7 * sigma)), 1)
        reduced = cv2.resize(cv2.blur(image, (3, 3)) if sigma > 1.2 else image, small)
        return cv2.resize(
            reduced,
            (width, height),
            interpolation=rng.choice((cv2.INTER_LINEAR, cv2.INTER_NEAREST_EXACT)),
        )
    return cv2.GaussianBlur(image, (0, 0), sigma)


def _expose(rng: Rng, image: np.ndarray) -> np.ndarray:
    """Dim, hazy or washed-out colours with a cast."""
    gain, faded = rng.uniform(0.4, 1.15), rng.uniform(0, 0.7) / 3
    veil = max(1 - gain, 0)
    rows = [
        [gain * (faded + (1 - 3 * faded) * (i == j)) for j in range(3)] + [veil * haze]
        for i, haze in enumerate(grey(rng, 0, 200, tint=40))
    ]
    return cv2.transform(image, np.array(rows))


def _photocopy(rng: Rng, image: np.ndarray, size: float) -> np.ndarray:
    """Near black and white, with ragged strokes that are too fat or too thin, and specks."""
    levels = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    darkest, lightest, *_ = cv2.minMaxLoc(levels)
    span, is_paper = max(lightest - darkest, 30), cv2.mean(levels)[0] > (darkest + lightest) / 2
    levels = cv2.cvtColor(roughen(rng, image, span * rng.uniform(0.02, 0.07)), cv2.COLOR_RGB2GRAY)
    share = rng.uniform(0.48, 0.7)
    threshold = darkest + span * (share if is_paper else 1 - share)
    gain = 255 / span * rng.log_uniform(1.5, 20 if size > 11 else 3)
    levels = cv2.addWeighted(levels, gain, levels, 0, 128 - gain * threshold)
    for _ in range(round(levels.size * rng.uniform(0, 1e-3) * rng.random())):
        levels[rng.randrange(levels.shape[0]), rng.randrange(levels.shape[1])] = 0
    return cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB)


def _compress(rng: Rng, image: np.ndarray, size: float) -> np.ndarray:
    quality = rng.randint(15 if size > 14 else 40, 90)
    _, data = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))
    return cv2.imdecode(data, cv2.IMREAD_COLOR)
