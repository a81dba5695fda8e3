"""Pages: articles, forms, tables, receipts and screens."""

from itertools import pairwise

import numpy as np

from textdet2.data.synth import sections
from textdet2.data.synth.camera import scan
from textdet2.data.synth.colours import Colour, any_colour, contrasting, paper_and_ink, solid
from textdet2.data.synth.dice import Dice
from textdet2.data.synth.labels import label
from textdet2.data.synth.sections import Column, Section
from textdet2.data.synth.sheet import Sheet, Style
from textdet2.data.synth.studio import Studio
from textdet2.data.synth.warp import Warp, random_view
from textdet2.io.records import Word

_BODY_SIZES = (6.0, 20.0)  # capital heights, in pixels
# How often each kind of page uses each section.
_LAYOUTS: dict[str, dict[Section, float]] = {
    "article": {
        sections.paragraph: 6,
        sections.heading: 2,
        sections.table: 1,
        sections.figure: 0.5,
    },
    "form": {sections.form: 5, sections.heading: 2, sections.table: 1, sections.paragraph: 1.5},
    "table": {sections.table: 5, sections.heading: 2, sections.form: 1, sections.figure: 0.5},
    "receipt": {sections.receipt: 5, sections.heading: 2, sections.form: 1, sections.figure: 0.5},
    "screen": {
        sections.toolbar: 4,
        sections.heading: 2,
        sections.paragraph: 2,
        sections.form: 1,
        sections.table: 1,
        sections.figure: 1,
    },
}


def draw_document(
    studio: Studio, dice: Dice, shape: tuple[int, int]
) -> tuple[np.ndarray, list[Word]]:
    """A page that fills the picture, square or a little askew."""
    layout = dice.choice(list(_LAYOUTS))
    low, high = studio.word_height
    size = dice.log_uniform(*np.clip(_BODY_SIZES, 0.75 * low, high).tolist())
    paper, ink = paper_and_ink(dice)
    sheet = Sheet(dice, solid(paper, shape))
    styles = _styles(studio, dice, layout, size, paper, ink)
    leading = size * dice.uniform(1.55, 2.4)
    for left, right in _columns(dice, layout, shape[1], size):
        column = Column(sheet, left, right, paper, *styles, leading)
        y = dice.uniform(0, 0.08 * shape[0])
        while y < shape[0] - 2 * size:
            y = dice.weighted(_LAYOUTS[layout])(column, y) + size * dice.log_uniform(0.5, 4)

    is_square = layout == "screen" or dice.chance(0.3)
    degrees = dice.spread(12 if dice.chance(0.25) else 2)
    warp = Warp(
        shape, np.eye(3) if is_square else random_view(dice, shape, degrees, abs(degrees) / 25)
    )
    centre = np.array(shape[::-1]) / 2
    desk = any_colour(dice) if dice.chance(0.3) else paper
    image = sheet.image if is_square else warp.render(sheet.image, -centre, shape, borderValue=desk)
    rings = warp.rings(np.concatenate([np.empty((0, 4)), *sheet.boxes])) + centre
    return scan(dice, image, size), label(rings, sheet.texts, shape)


def _styles(
    studio: Studio, dice: Dice, layout: str, size: float, paper: Colour, ink: Colour
) -> tuple[Style, Style, Style]:
    """Those of the body, the headings and the entries."""
    scribe = studio.scribe
    is_typed = layout == "receipt" and dice.chance(0.6)
    body = Style(
        scribe.for_receipt(dice) if is_typed else scribe.for_print(dice, "word"), size, ink
    )
    accent = contrasting(dice, paper, 100) if dice.chance(0.3) else ink
    title, entry = (
        scribe.for_sign(dice) if dice.chance(0.3) else scribe.for_print(dice, topic="word")
        for _ in range(2)
    )
    title_size = min(size * dice.uniform(1.1, 2.4), studio.word_height[1])
    return body, Style(title, title_size, accent), Style(entry, size * dice.uniform(1, 1.2), accent)


def _columns(dice: Dice, layout: str, width: int, size: float) -> list[tuple[float, float]]:
    """The left and right edge of each column."""
    margin = width * dice.uniform(0.01, 0.1)
    if layout == "receipt":
        margin = max(margin, (width - size * dice.uniform(30, 50)) / 2)
    most = int((width - 2 * margin) / size / 30) if layout in ("article", "screen") else 1
    edges = np.linspace(margin - size, width - margin + size, dice.randint(1, max(most, 1)) + 1)
    return [(left + size, right - size) for left, right in pairwise(edges.tolist())]
