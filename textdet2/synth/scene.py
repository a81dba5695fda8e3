"""Signs of straight and curved words, scattered over a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from textdet2.document import Word
from textdet2.synth.backgrounds import obstruct
from textdet2.synth.camera import photograph
from textdet2.synth.colours import any_colour, blend
from textdet2.synth.labels import label
from textdet2.synth.paint import paint_text
from textdet2.synth.resources import Resources
from textdet2.synth.rng import Rng
from textdet2.synth.typeset import Block, stack
from textdet2.synth.warp import Warp, loosened, random_bend, random_view

_CELL = 4  # pixels to a cell of the map of used space
_MAX_FAILURES = 8
_BUSY = 28  # the standard deviation of a ground on which bare letters would be lost


@dataclass
class _Sign:
    block: Block
    warp: Warp
    size: float
    stroke: float
    outline: np.ndarray  # of its board, about the origin


def draw_scene(
    resources: Resources, rng: Rng, shape: tuple[int, int]
) -> tuple[np.ndarray, list[Word]]:
    """Places signs until there are enough words or no more room."""
    image = resources.backgrounds.scene(rng, shape)
    used = np.zeros((shape[0] // _CELL + 1, shape[1] // _CELL + 1), np.uint8)
    low, high = resources.word_height
    high = max(low, min(high, min(shape) / 3))
    wanted, failures, smallest = rng.randint(*resources.word_count), 0, high
    words: list[Word] = []
    while len(words) < wanted and failures < _MAX_FAILURES:
        size = rng.log_uniform(low, high)
        sign = _design(resources, rng, size, wanted - len(words), max(shape))
        position = _find_room(rng, used, sign.outline, shape)
        if position is None:
            failures, high = failures + 1, max(low, 0.85 * high)
            continue
        _mount(resources, rng, image, sign, position)
        rings = sign.warp.rings(loosened(rng, sign.block.boxes, sign.size)) + position
        words += label(rings, sign.block.texts, shape)
        if sign.size > 12 and rng.chance(0.06):
            obstruct(rng, image, rings[0], sign.size)
        smallest = min(smallest, sign.size)
    return photograph(rng, image, min(smallest, 24)), words


def _design(resources: Resources, rng: Rng, size: float, most: int, extent: int) -> _Sign:
    """Up to `most` words in a few lines, bent and turned."""
    is_display, stretch = size > 14 and rng.chance(0.08), rng.log_uniform(0.65, 1.25)
    sampler = resources.sampler
    style = sampler.for_display(rng) if is_display else sampler.for_sign(rng, may_stack=True)
    is_stacked = style.typesetter.stacked
    is_alone = is_stacked or not style.writes("A")
    is_bent, most = (False, 1) if is_alone else (rng.chance(resources.curved), most)
    room = extent * rng.uniform(0.4, 0.9)
    low, lines, stroke = resources.word_height[0], [], style.typesetter.face.stroke
    size = max(low, min(size, 0.9 * extent / (stretch * style.typesetter.width(style.first))))
    words, line_size = [style.first], size
    for _ in range(rng.choice((1, 1, 1, 2) if is_bent else (1, 1, 2, 2, 3, 4))):
        for word in style.words(rng, min(rng.choice((0, 0, 1, 1, 2, 4)), most - 1)):
            if sum(map(style.typesetter.width, [*words, word])) * line_size * stretch < room:
                words.append(word)
        lines.append(style.typesetter.line(rng, words, line_size, stretch))
        if (most := most - len(words)) <= 0:
            break
        if rng.chance(0.4):
            style, line_size = (
                sampler.for_sign(rng),
                max(low, size * rng.uniform(0.45, 1)),
            )
        words = style.words(rng, 1)
    block = stack(lines, line_size * rng.uniform(0, 0.5), rng.choice((0, 0.5, 0.5)))
    height, width = shape = block.ink.shape
    bend = random_bend(rng, shape, size) if is_bent else None
    degrees = 90 + rng.spread(10) if is_stacked else _turn(rng, is_bent)
    warp = Warp(shape, random_view(rng, shape, degrees, rng.random()), bend)
    pad = size * rng.uniform(0.15, 0.6)
    outline = warp.rings(np.array([[-pad, -pad / 2, width + pad, height + pad / 2]]))[0]
    return _Sign(block, warp, line_size, stroke * line_size, outline)


def _turn(rng: Rng, is_bent: bool) -> float:
    """Degrees: mostly level, as in photos, but any angle occurs."""
    kind = rng.random()
    if kind < 0.05:
        return rng.choice((-90, 90)) + rng.spread(10)
    return rng.uniform(-180, 180) if kind < 0.1 else rng.spread(60 if kind < 0.3 or is_bent else 10)


def _find_room(
    rng: Rng, used: np.ndarray, outline: np.ndarray, shape: tuple[int, int]
) -> np.ndarray | None:
    """Claims free space for an outline and returns the shift there. A few overhang the edge."""
    low, high = outline.min(axis=0), outline.max(axis=0)
    overhang = (high - low) * (0.3 if rng.chance(0.1) else 0.03)
    first, last = -low - overhang, shape[::-1] - high + overhang
    if (first > last).any():
        return None
    for _ in range(12):
        position = first + (last - first) * (rng.random(), rng.random())
        cells = ((outline + position) / _CELL).astype(np.int32)
        claim = cv2.fillPoly(np.zeros_like(used), [cells], (1,))
        if not cv2.countNonZero(claim & used):
            used |= claim
            return position
    return None


def _mount(
    resources: Resources, rng: Rng, image: np.ndarray, sign: _Sign, position: np.ndarray
) -> None:
    """Paints a sign, on a board of its own where the picture is too busy and at times elsewhere."""
    outline = sign.outline + position
    corner = np.maximum(outline.min(axis=0) - 2, 0).astype(int)
    right, bottom = (outline.max(axis=0) + 3).astype(int)
    window = image[corner[1] : bottom, corner[0] : right]
    if not window.size:
        return
    if rng.chance(0.3) or cv2.meanStdDev(window)[1].mean() > _BUSY * rng.uniform(0.7, 1.6):
        board = [(16 * (outline - corner - 0.5)).astype(np.int32)]
        coverage = np.zeros(window.shape[:2], np.uint8)
        cv2.fillPoly(coverage, board, (rng.randint(200, 320),), cv2.LINE_AA, 4)
        blend(window, resources.backgrounds.surface(rng, window.shape, sign.size), coverage)
        if rng.chance(0.3):
            cv2.polylines(window, board, True, any_colour(rng), rng.randint(1, 2), cv2.LINE_AA, 4)
    ink = sign.warp.render(sign.block.ink, corner - position, window.shape)
    paint_text(rng, window, ink, sign.size, sign.stroke)
