"""A small picture of one labelled word among its neighbours."""

import cv2
import numpy as np

from textdet2.data.synth.camera import close_up, scan
from textdet2.data.synth.colours import any_colour, blend, paper_and_ink, solid
from textdet2.data.synth.corpus import MAX_LENGTH
from textdet2.data.synth.dice import Dice
from textdet2.data.synth.grounds import obstruct
from textdet2.data.synth.paint import paint_text
from textdet2.data.synth.scribe import Hand
from textdet2.data.synth.studio import Studio
from textdet2.data.synth.typeset import Block, stack
from textdet2.data.synth.warp import Warp, loosened, random_bend, random_view
from textdet2.io.records import Word

_PRINTED = 0.27  # the share of words that come from a page, not a sign
_LONE_END = 0.45  # of phrases


def draw_word(studio: Studio, dice: Dice) -> tuple[np.ndarray, list[Word]]:
    """A roughly upright word, with enough around it for a loose or a tight crop."""
    image, word = (_on_page if dice.chance(_PRINTED) else _on_sign)(studio, dice)
    return image, [word]


def _on_page(studio: Studio, dice: Dice) -> tuple[np.ndarray, Word]:
    hand, size = studio.scribe.for_print(dice), dice.log_uniform(7, 22)
    text = _phrase(dice, hand) if dice.chance(studio.phrases) else hand.first
    block, index = _with_neighbours(dice, hand, text, size, dice.log_uniform(0.85, 1.15), 0.6)
    shape = block.ink.shape
    warp = Warp(shape, random_view(dice, shape, dice.spread(2), 0.1))
    ink, word = _frame(dice, block, index, warp, size)
    paper, colour = paper_and_ink(dice)
    image = solid(paper, ink.shape)
    blend(image, solid(colour, ink.shape), ink)
    return scan(dice, image, size), word


def _on_sign(studio: Studio, dice: Dice) -> tuple[np.ndarray, Word]:
    hand = studio.scribe.for_sign(dice, may_stack=True)
    face, stretch = hand.pen.face, dice.log_uniform(0.65, 1.3)
    size = dice.triangular(12 if face.style == "display" or face.stroke > 0.2 else 7, 29, 21)
    text = _phrase(dice, hand) if dice.chance(studio.phrases) else hand.first
    block, index = _with_neighbours(dice, hand, text, size, stretch, 0.3)
    shape, is_bent = block.ink.shape, len(text) > 2 and dice.chance(studio.curved)
    view = random_view(dice, shape, dice.spread(10) + 90 * hand.pen.stacked, 0.8)
    warp = Warp(shape, view, random_bend(dice, shape, size) if is_bent else None)
    ink, word = _frame(dice, block, index, warp, size)
    image = studio.grounds.surface(dice, ink.shape, size)
    _add_edges(dice, image, word.polygon)
    paint_text(dice, image, ink, size, face.stroke * size)
    if size > 12 and dice.chance(0.08):
        obstruct(dice, image, word.polygon, size)
    return close_up(dice, image, size * min(stretch, 1)), word


def _frame(
    dice: Dice, block: Block, index: int, warp: Warp, size: float
) -> tuple[np.ndarray, Word]:
    """The warped ink around one of a block's words, and that word's label."""
    ring = warp.rings(loosened(dice, block.boxes[index : index + 1], size))[0]
    low, high = ring.min(axis=0), ring.max(axis=0)
    margin = 0.3 * size + (high - low) * (0.12, 0.25)
    corner = low - margin
    width, height = (high + margin - corner).astype(int).tolist()
    word = Word((ring - corner).astype(np.float32), block.texts[index])
    return warp.render(block.ink, corner, (height, width)), word


def _phrase(dice: Dice, hand: Hand) -> str:
    phrase = hand.first
    for word in hand.words(dice, dice.randint(1, 3)):
        if len(phrase) + len(word) < MAX_LENGTH:
            phrase += " " + word
    # A lone character at an end, as in "Gate 7", must not be taken for a scrap of a neighbour.
    if len(phrase) + 2 <= MAX_LENGTH and dice.chance(_LONE_END):
        (other,) = hand.words(dice, 1, dice.choice(("word", "number")))
        lone = dice.choice(other).upper() if dice.chance(0.5) else other[0]
        if hand.writes(lone):
            phrase = dice.choice((phrase, hand.first))
            return f"{phrase} {lone}" if dice.chance(0.6) else f"{lone} {phrase}"
    return phrase


def _with_neighbours(
    dice: Dice, hand: Hand, text: str, size: float, stretch: float, crowding: float
) -> tuple[Block, int]:
    """The text with scraps of other words on some sides, and its index in the block."""
    before = [word[-2:] for word in hand.words(dice, dice.chance(crowding))]
    after = [word[:2] for word in hand.words(dice, dice.chance(crowding))]
    lines, index = [hand.pen.line(dice, [*before, text, *after], size, stretch)], len(before)
    if dice.chance(crowding):
        other = hand.pen.line(dice, hand.words(dice, 1 + len(text) // 8), size, stretch)
        above, below = dice.choice(((1, 0), (0, 1), (1, 1)))
        lines = [other] * above + lines + [other] * below
        index += above * len(other.texts)
    block = stack(lines, size * dice.uniform(0, 0.45), dice.random())
    if dice.chance(crowding / 2):
        _add_rule(dice, block, index, size)
    return block, index


def _add_rule(dice: Dice, block: Block, index: int, size: float) -> None:
    """An underline, or the wall of a table cell or a frame, beside the word."""
    pad, thickness = round(0.4 * size), max(round(size * dice.uniform(0.03, 0.1)), 1)
    block.ink = cv2.copyMakeBorder(block.ink, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=0)
    block.boxes += pad
    box, gap = block.boxes[index], size * dice.uniform(0, 0.25)
    if dice.chance(0.75):
        y = round(box[3] + gap if dice.chance(0.7) else box[1] - gap - thickness - 1)
        dash = (
            np.arange(block.ink.shape[1]) // (2 * thickness) % 2 == 0 if dice.chance(0.2) else ...
        )
        block.ink[max(y, 0) : y + thickness, dash] = 255
    else:
        x = round(box[2] + gap + 1 if dice.chance(0.5) else box[0] - gap - thickness - 1)
        block.ink[:, max(x, 0) : max(x + thickness, 0)] = 255


def _add_edges(dice: Dice, image: np.ndarray, ring: np.ndarray) -> None:
    """The end of the sign above or below the word."""
    top, bottom = ring[: len(ring) // 2], ring[: len(ring) // 2 - 1 : -1]
    for near, far in ((top, bottom), (bottom, top)):
        if dice.chance(0.12):
            near, outward = near + (near - near.mean(axis=0)) * (0.3, 0), near - far
            edge = near + outward * dice.uniform(0.05, 0.4)
            band = np.concatenate([edge, (edge + outward * dice.uniform(0.1, 1))[::-1]])
            cv2.fillPoly(image, [(16 * band).astype(np.int32)], any_colour(dice), cv2.LINE_AA, 4)
