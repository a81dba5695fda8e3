"""A small picture of one labelled word among its neighbours."""

import cv2
import numpy as np

from textdet2.document import Word
from textdet2.synth.backgrounds import obstruct
from textdet2.synth.camera import close_up, scan
from textdet2.synth.colours import any_colour, blend, paper_and_ink, solid
from textdet2.synth.corpus import MAX_LENGTH
from textdet2.synth.paint import paint_text
from textdet2.synth.resources import Resources
from textdet2.synth.rng import Rng
from textdet2.synth.text_sampler import TextStyle
from textdet2.synth.typeset import Block, stack
from textdet2.synth.warp import Warp, loosened, random_bend, random_view

_PRINTED = 0.27  # the share of words that come from a page, not a sign
_LONE_END = 0.45  # of phrases


def draw_word(resources: Resources, rng: Rng) -> tuple[np.ndarray, list[Word]]:
    """A roughly upright word, with enough around it for a loose or a tight crop."""
    image, word = (_on_page if rng.chance(_PRINTED) else _on_sign)(resources, rng)
    return image, [word]


def _on_page(resources: Resources, rng: Rng) -> tuple[np.ndarray, Word]:
    style, size = resources.sampler.for_print(rng), rng.log_uniform(7, 22)
    text = _phrase(rng, style) if rng.chance(resources.phrases) else style.first
    block, index = _with_neighbours(rng, style, text, size, rng.log_uniform(0.85, 1.15), 0.6)
    shape = block.ink.shape
    warp = Warp(shape, random_view(rng, shape, rng.spread(2), 0.1))
    ink, word = _frame(rng, block, index, warp, size)
    paper, colour = paper_and_ink(rng)
    image = solid(paper, ink.shape)
    blend(image, solid(colour, ink.shape), ink)
    return scan(rng, image, size), word


def _on_sign(resources: Resources, rng: Rng) -> tuple[np.ndarray, Word]:
    style = resources.sampler.for_sign(rng, may_stack=True)
    face, stretch = style.typesetter.face, rng.log_uniform(0.65, 1.3)
    size = rng.triangular(12 if face.style == "display" or face.stroke > 0.2 else 7, 29, 21)
    text = _phrase(rng, style) if rng.chance(resources.phrases) else style.first
    block, index = _with_neighbours(rng, style, text, size, stretch, 0.3)
    shape, is_bent = block.ink.shape, len(text) > 2 and rng.chance(resources.curved)
    view = random_view(rng, shape, rng.spread(10) + 90 * style.typesetter.stacked, 0.8)
    warp = Warp(shape, view, random_bend(rng, shape, size) if is_bent else None)
    ink, word = _frame(rng, block, index, warp, size)
    image = resources.backgrounds.surface(rng, ink.shape, size)
    _add_edges(rng, image, word.polygon)
    paint_text(rng, image, ink, size, face.stroke * size)
    if size > 12 and rng.chance(0.08):
        obstruct(rng, image, word.polygon, size)
    return close_up(rng, image, size * min(stretch, 1)), word


def _frame(rng: Rng, block: Block, index: int, warp: Warp, size: float) -> tuple[np.ndarray, Word]:
    """The warped ink around one of a block's words, and that word's label."""
    ring = warp.rings(loosened(rng, block.boxes[index : index + 1], size))[0]
    low, high = ring.min(axis=0), ring.max(axis=0)
    margin = 0.3 * size + (high - low) * (0.12, 0.25)
    corner = low - margin
    width, height = (high + margin - corner).astype(int).tolist()
    word = Word((ring - corner).astype(np.float32), block.texts[index])
    return warp.render(block.ink, corner, (height, width)), word


def _phrase(rng: Rng, style: TextStyle) -> str:
    phrase = style.first
    for word in style.words(rng, rng.randint(1, 3)):
        if len(phrase) + len(word) < MAX_LENGTH:
            phrase += " " + word
    # A lone character at an end, as in "Gate 7", must not be taken for a scrap of a neighbour.
    if len(phrase) + 2 <= MAX_LENGTH and rng.chance(_LONE_END):
        (other,) = style.words(rng, 1, rng.choice(("word", "number")))
        lone = rng.choice(other).upper() if rng.chance(0.5) else other[0]
        if style.writes(lone):
            phrase = rng.choice((phrase, style.first))
            return f"{phrase} {lone}" if rng.chance(0.6) else f"{lone} {phrase}"
    return phrase


def _with_neighbours(
    rng: Rng, style: TextStyle, text: str, size: float, stretch: float, crowding: float
) -> tuple[Block, int]:
    """The text with scraps of other words on some sides, and its index in the block."""
    before = [word[-2:] for word in style.words(rng, rng.chance(crowding))]
    after = [word[:2] for word in style.words(rng, rng.chance(crowding))]
    lines, index = (
        [style.typesetter.line(rng, [*before, text, *after], size, stretch)],
        len(before),
    )
    if rng.chance(crowding):
        other = style.typesetter.line(rng, style.words(rng, 1 + len(text) // 8), size, stretch)
        above, below = rng.choice(((1, 0), (0, 1), (1, 1)))
        lines = [other] * above + lines + [other] * below
        index += above * len(other.texts)
    block = stack(lines, size * rng.uniform(0, 0.45), rng.random())
    if rng.chance(crowding / 2):
        _add_rule(rng, block, index, size)
    return block, index


def _add_rule(rng: Rng, block: Block, index: int, size: float) -> None:
    """An underline, or the wall of a table cell or a frame, beside the word."""
    pad, thickness = round(0.4 * size), max(round(size * rng.uniform(0.03, 0.1)), 1)
    block.ink = cv2.copyMakeBorder(block.ink, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=0)
    block.boxes += pad
    box, gap = block.boxes[index], size * rng.uniform(0, 0.25)
    if rng.chance(0.75):
        y = round(box[3] + gap if rng.chance(0.7) else box[1] - gap - thickness - 1)
        dash = np.arange(block.ink.shape[1]) // (2 * thickness) % 2 == 0 if rng.chance(0.2) else ...
        block.ink[max(y, 0) : y + thickness, dash] = 255
    else:
        x = round(box[2] + gap + 1 if rng.chance(0.5) else box[0] - gap - thickness - 1)
        block.ink[:, max(x, 0) : max(x + thickness, 0)] = 255


def _add_edges(rng: Rng, image: np.ndarray, ring: np.ndarray) -> None:
    """The end of the sign above or below the word."""
    top, bottom = ring[: len(ring) // 2], ring[: len(ring) // 2 - 1 : -1]
    for near, far in ((top, bottom), (bottom, top)):
        if rng.chance(0.12):
            near, outward = near + (near - near.mean(axis=0)) * (0.3, 0), near - far
            edge = near + outward * rng.uniform(0.05, 0.4)
            band = np.concatenate([edge, (edge + outward * rng.uniform(0.1, 1))[::-1]])
            cv2.fillPoly(image, [(16 * band).astype(np.int32)], any_colour(rng), cv2.LINE_AA, 4)
