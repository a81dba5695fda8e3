"""Small pictures of one labelled word or line, with its neighbours peeping in."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from textdet2.document import Word
from textdet2.synth.backgrounds import obstruct
from textdet2.synth.camera import close_up, scan
from textdet2.synth.colours import any_colour, blend, mix, paper_and_ink, solid
from textdet2.synth.face import Glyph
from textdet2.synth.ornaments import any_ornament, icon, leader
from textdet2.synth.paint import paint_text
from textdet2.synth.resources import Resources
from textdet2.synth.rng import Rng
from textdet2.synth.text_sampler import TextStyle
from textdet2.synth.typeset import Block, Typesetter, stack
from textdet2.synth.warp import Warp, loosened, random_bend, random_view

Sample = tuple[np.ndarray, list[Word]]

_PRINTED = 0.27  # the share of single words that come from a page, not a sign
_LINES = {
    "quotation": 40.0,
    "words": 14.0,
    "numbers": 21.0,
    "numbers in prose": 21.0,
    "short number": 21.0,
    "command": 13.0,
    "lone digit": 5.0,
    "dots": 7.0,
    "low letters": 3.0,
    "token": 13.0,
    "other script": 4.0,
    "contents": 5.0,
}
_NUMBERS = {
    "digits": 8.0,
    "word": 4.0,
    "separator": 2.5,
    "measure": 4.5,
    "price": 2.0,
    "number": 1.0,
    "date": 1.0,
    "code": 1.0,
    "science": 1.5,
}
_PRINT_SIZES = {"bitmap": (8, 22), "dots": (20, 45)}  # of capitals, where they are not the usual
_TOKENS = {"digits": 6.0, "address": 3.0, "word": 2.0, "random": 2.0, "separator": 0.6, "code": 1.0}


@dataclass
class _Text:
    """What to set, of which the words in `labelled` count."""

    style: TextStyle
    pieces: Sequence[str | Glyph]
    labelled: slice
    is_blank: bool = False


def draw_word(resources: Resources, rng: Rng) -> Sample:
    """A roughly upright word, with scraps of others beside it."""
    is_printed, sampler = rng.chance(_PRINTED), resources.sampler
    style = sampler.for_print(rng) if is_printed else sampler.for_sign(rng, may_stack=True)
    before, after = (style.words(rng, rng.chance(0.6 if is_printed else 0.3)) for _ in range(2))
    pieces = [*(word[-2:] for word in before), style.first, *(word[:2] for word in after)]
    text = _Text(style, pieces, slice(len(before), len(before) + 1))
    return (_on_page if is_printed else _on_sign)(resources, rng, text)


def draw_line(resources: Resources, rng: Rng) -> Sample:
    """A few words of a page or a screen."""
    sampler, kind, count = resources.sampler, rng.weighted(_LINES), rng.randint(1, 4)
    if kind == "quotation":
        style, words = sampler.quotation(rng, count + 1)
    elif kind == "other script" and sampler.corpus.other_scripts:
        style, words = sampler.other_script(rng, rng.randint(1, 3), on_sign=False)
    elif kind == "contents":
        return _on_page(resources, rng, _contents_entry(resources, rng))
    elif kind == "numbers in prose":
        style, words = sampler.numbers_in_prose(rng, max(count, 2))
    elif kind == "short number":
        style, words = sampler.short_number(rng)
    elif kind == "command":
        style, words = sampler.command(rng, min(count, 3))
    elif kind == "low letters":
        style, words = sampler.low_letters(rng, count + 1)
    elif kind == "lone digit" and sampler.corpus.allows(digit := rng.choice("0000123456789")):
        style = sampler.for_print(rng, first=digit)  # A bold 0 is much like an icon.
        words = [style.first]
    elif kind == "dots":
        style = sampler.dotted(rng)
        words = [style.first, *style.words(rng, rng.randint(0, 1), "digits")]
    elif kind == "token":
        style = sampler.for_print(rng, rng.weighted(_TOKENS))
        words = [style.first]
    else:
        topics = [rng.weighted(_NUMBERS) if kind == "numbers" else None for _ in range(count)]
        style = sampler.for_print(rng, topics[0])
        words = [style.first, *(style.words(rng, 1, topic)[0] for topic in topics[1:])]
        if kind == "words" and rng.chance(0.3) and style.writes(letter := rng.choice("IIIaA")):
            words.insert(rng.randint(0, count), letter)
    if rng.chance(0.2 if kind == "numbers" else 0.05):  # as between the cells of a table
        style.typesetter.space = rng.uniform(2, 9)
    return _on_page(resources, rng, _decorate(resources, rng, style, words, 0.18))


def draw_sign(resources: Resources, rng: Rng) -> Sample:
    """One line of a sign, a display or a licence plate."""
    sampler, count = resources.sampler, rng.choice((0, 0, 0, 1, 1, 2))
    if rng.chance(0.05):
        text = _decorate(resources, rng, *sampler.for_plate(rng), 0.3)
        return _on_sign(resources, rng, text, stretches=(0.5, 1.0))
    if rng.chance(0.03) and sampler.corpus.other_scripts:
        style, words = sampler.other_script(rng, count + 1, on_sign=True)
    else:
        style = sampler.for_display(rng) if rng.chance(0.12) else sampler.for_sign(rng, True)
        is_alone = style.typesetter.stacked or not style.writes("A")
        words = [style.first, *style.words(rng, 0 if is_alone else count)]
    return _on_sign(resources, rng, _decorate(resources, rng, style, words, 0.05))


def _contents_entry(resources: Resources, rng: Rng) -> _Text:
    """A leader that ends just before a number, as a decimal point would."""
    style = resources.sampler.for_print(rng, first=str(int(rng.log_uniform(1, 999))))
    style.typesetter.space = rng.uniform(0.2, 1.1)
    # The title keeps the whole leader in view: its last dot alone would have to be read.
    title = style.words(rng, 1, "word")
    dots = leader(rng, style.typesetter.face, rng.uniform(2.5, 5))
    return _Text(style, [*title, dots, style.first], slice(0, 2))


def _decorate(
    resources: Resources, rng: Rng, style: TextStyle, words: list[str], share: float
) -> _Text:
    """The words, in this `share` of samples with an ornament among them."""
    fonts = resources.sampler.fonts
    if rng.chance(resources.blanks):
        style.typesetter.raster = "scaled"
        return _Text(style, [icon(rng, fonts) for _ in words[:2]], slice(0, 1), is_blank=True)
    pieces: list[str | Glyph] = list(words)
    if rng.chance(share):
        ornament = any_ornament(rng, fonts, style.typesetter.face)
        pieces.insert(rng.choice((0, rng.randint(0, len(words)))), ornament)
    return _Text(style, pieces, slice(0, len(words)))


def _on_page(resources: Resources, rng: Rng, text: _Text) -> Sample:
    raster = text.style.typesetter.raster
    size = rng.log_uniform(*_PRINT_SIZES.get(raster, (6.5, 22)))
    block = _set(rng, text, size, rng.log_uniform(0.8, 1.15), 0.5)
    is_screen, shape = raster != "scaled" and rng.chance(0.75), block.ink.shape
    warp = Warp(shape, np.eye(3) if is_screen else random_view(rng, shape, rng.spread(2), 0.1))
    ink, words = _frame(rng, block, text.labelled, warp, size)
    paper, colour = paper_and_ink(rng)
    image = solid(paper, ink.shape)
    if rng.chance(0.04):
        _add_watermark(rng, image, text.style, mix(paper, any_colour(rng), rng.uniform(0.1, 0.4)))
    blend(image, solid(colour, ink.shape), ink)
    return scan(rng, image, size, is_screen), words


def _on_sign(
    resources: Resources, rng: Rng, text: _Text, stretches: tuple[float, float] = (0.65, 1.3)
) -> Sample:
    typesetter, stretch = text.style.typesetter, rng.log_uniform(*stretches)
    face, is_dotted = typesetter.face, typesetter.raster == "dots"
    least = 16 if is_dotted else 12 if face.style == "display" or face.stroke > 0.2 else 7
    size = rng.triangular(least, 29, 21)
    block = _set(rng, text, size, stretch, 0.3)
    shape = block.ink.shape
    is_bent = shape[1] > 2.5 * size and rng.chance(resources.curved)
    view = random_view(rng, shape, rng.spread(10) + 90 * typesetter.stacked, 0.8)
    warp = Warp(shape, view, random_bend(rng, shape, size) if is_bent else None)
    ink, words = _frame(rng, block, text.labelled, warp, size)
    image = resources.backgrounds.surface(rng, ink.shape, size)
    if len(words) == 1:
        _add_edges(rng, image, words[0].polygon)
    if text.is_blank and rng.chance(0.7):
        image = resources.backgrounds.clutter(rng, ink.shape)
    else:
        paint_text(rng, image, ink, size, face.stroke * size)
    if size > 12 and rng.chance(0.08):
        obstruct(rng, image, rng.choice(words).polygon, size)
    return close_up(rng, image, size * min(stretch, 1)), words


def _set(rng: Rng, text: _Text, size: float, stretch: float, crowding: float) -> Block:
    """The text, with other lines or a rule on some sides."""
    style, start, stop = text.style, text.labelled.start, text.labelled.stop
    lines = [line := style.typesetter.line(rng, text.pieces, size, stretch)]
    if text.is_blank:
        line.boxes, line.texts = np.array([[2.0, 2, *np.subtract(line.ink.shape[::-1], 2)]]), [""]
    elif rng.chance(crowding):
        # Only a sliver of the neighbours shows, so the line itself, mirrored, will do for them.
        other = Block(line.ink[:, ::-1], np.zeros((0, 4)), [], line.baseline)
        above, below = rng.choice(((1, 0), (0, 1), (1, 1)))
        lines = [other] * above + lines + [other] * below
    block = stack(lines, size * rng.uniform(-0.25, 0.45), 0)
    if rng.chance(crowding / 2):
        _add_rule(rng, block, np.append(block.boxes[start, :2], block.boxes[stop - 1, 2:]), size)
    return block


def _frame(rng: Rng, block: Block, labelled: slice, warp: Warp, size: float) -> Sample:
    """The warped ink around some of a block's words, and their labels."""
    rings = warp.rings(loosened(rng, block.boxes[labelled], size))
    low, high = rings.min(axis=(0, 1)), rings.max(axis=(0, 1))
    margin = size * np.array([1.4, 0.5]) + (high - low).min() * 0.2
    # Whole pixels of the block stay whole, so that hinted text stays sharp.
    half = np.array(block.ink.shape[::-1]) / 2
    corner = np.floor(low - margin + half) - half
    width, height = (high + margin - corner).astype(int).tolist()
    labels = map(Word, (rings - corner).astype(np.float32), block.texts[labelled])
    return warp.render(block.ink, corner, (height, width)), list(labels)


def _add_watermark(
    rng: Rng, image: np.ndarray, style: TextStyle, colour: tuple[float, ...]
) -> None:
    """Part of a huge, pale, slanted word."""
    ink = Typesetter(style.typesetter.face).line(rng, [style.first], 32).ink
    view = random_view(rng, ink.shape, rng.uniform(-45, 0), 0)
    view[:2] *= len(image) / 32 * rng.uniform(1, 3)
    corner = -np.array(image.shape[1::-1]) * (rng.random(), rng.random())
    blend(image, solid(colour, image.shape), Warp(ink.shape, view).render(ink, corner, image.shape))


def _add_rule(rng: Rng, block: Block, box: np.ndarray, size: float) -> None:
    """A frame, an underline, or the wall of a table cell, beside a box."""
    pad, thickness = round(size), max(round(size * rng.uniform(0.03, 0.1)), 1)
    block.ink = cv2.copyMakeBorder(block.ink, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=0)
    block.boxes += pad
    box, gap = (box + pad).tolist(), size * rng.uniform(0, 0.25)
    if rng.chance(0.12):  # as around a key, or a link in a paper
        box = rng.choice((box, rng.choice(block.boxes.tolist())))
        left, top, right, bottom = np.round(box + (gap + 1) * np.array([-1, -1, 1, 1])).astype(int)
        frame = cv2.rectangle(np.zeros_like(block.ink), (left, top), (right, bottom), (255,))
        block.ink = np.maximum(block.ink, frame // rng.randint(1, 3))
    elif rng.chance(0.7):
        y = round(box[3] + gap if rng.chance(0.7) else box[1] - gap - thickness - 1)
        xs = np.arange(block.ink.shape[1])
        drawn = xs // (2 * thickness) % 2 == 0 if rng.chance(0.2) else xs >= 0
        if rng.chance(0.4):  # as under a link
            y, drawn = round(pad + block.baseline + 1 + gap / 2), (xs >= box[0]) & (xs < box[2])
        elif rng.chance(0.6):  # as in a form, whose rule must not be read as underscores
            y = round(pad + block.baseline + size * rng.uniform(-0.15, 0.25))
        block.ink[max(y, 0) : y + thickness, drawn] = 255
    else:
        gap *= 2.5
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
