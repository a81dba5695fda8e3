"""Pages: articles, forms, tables, receipts and screens."""

from itertools import pairwise

import numpy as np

from textdet2.document import Word
from textdet2.synth import sections
from textdet2.synth.camera import scan
from textdet2.synth.canvas import Canvas, Style
from textdet2.synth.colours import Colour, any_colour, contrasting, paper_and_ink, solid
from textdet2.synth.labels import label
from textdet2.synth.resources import Resources
from textdet2.synth.rng import Rng
from textdet2.synth.sections import Column, Section
from textdet2.synth.warp import Warp, random_view

_ATTEMPTS = 8
_BODY_SIZES = (6.0, 20.0)  # capital heights, in pixels
# How often each kind of page uses each section.
_LAYOUTS: dict[str, dict[Section, float]] = {
    "article": {
        sections.paragraph: 6,
        sections.heading: 2,
        sections.table: 1,
        sections.figure: 0.5,
    },
    "contents": {sections.contents: 4, sections.heading: 1},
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
        sections.keypad: 2,
    },
    "keys": {sections.keypad: 4, sections.aside: 1},
    "sparse": {sections.aside: 4, sections.keypad: 1, sections.heading: 1, sections.figure: 0.5},
}


def draw_document(
    resources: Resources, rng: Rng, shape: tuple[int, int]
) -> tuple[np.ndarray, list[Word]]:
    """A page that fills the picture, square or a little askew."""
    for _ in range(_ATTEMPTS):  # In a small picture, no word of a page may fit.
        image, words = _draw_page(resources, rng, shape)
        if any(word.text for word in words):
            break
    return image, words


def _draw_page(
    resources: Resources, rng: Rng, shape: tuple[int, int]
) -> tuple[np.ndarray, list[Word]]:
    layout = rng.choice(list(_LAYOUTS))
    low, high = resources.word_height
    size = rng.log_uniform(*np.clip(_BODY_SIZES, 0.75 * low, high).tolist())
    paper, ink = paper_and_ink(rng)
    canvas = Canvas(rng, solid(paper, shape))
    styles = _styles(resources, rng, layout, size, paper, ink)
    leading = size * rng.uniform(1.55, 2.4)
    for left, right in _columns(rng, layout, shape[1], size):
        column = Column(canvas, left, right, paper, *styles, leading, resources.sampler.fonts)
        y = rng.uniform(0, 0.08 * shape[0])
        while y < shape[0] - 2 * size:
            y = rng.weighted(_LAYOUTS[layout])(column, y) + size * rng.log_uniform(0.5, 4)

    is_square = layout in ("screen", "keys", "sparse") or rng.chance(0.3)
    degrees = rng.spread(12 if rng.chance(0.25) else 2)
    warp = Warp(
        shape, np.eye(3) if is_square else random_view(rng, shape, degrees, abs(degrees) / 25)
    )
    centre = np.array(shape[::-1]) / 2
    desk = any_colour(rng) if rng.chance(0.3) else paper
    image = (
        canvas.image if is_square else warp.render(canvas.image, -centre, shape, borderValue=desk)
    )
    rings = warp.rings(np.concatenate([np.empty((0, 4)), *canvas.boxes])) + centre
    return scan(rng, image, size), label(rings, canvas.texts, shape)


def _styles(
    resources: Resources, rng: Rng, layout: str, size: float, paper: Colour, ink: Colour
) -> tuple[Style, Style, Style]:
    """Those of the body, the headings and the entries."""
    sampler = resources.sampler
    is_typed = layout == "receipt" and rng.chance(0.6)
    body = Style(
        sampler.for_receipt(rng) if is_typed else sampler.for_print(rng, "word"), size, ink
    )
    accent = contrasting(rng, paper, 100) if rng.chance(0.3) else ink
    title, entry = (
        sampler.for_sign(rng) if rng.chance(0.3) else sampler.for_print(rng, topic="word")
        for _ in range(2)
    )
    title_size = min(size * rng.uniform(1.1, 2.4), resources.word_height[1])
    entry_size = size * rng.uniform(1, 1.2)
    if layout == "sparse" and rng.chance(0.35):
        entry, entry_size = sampler.for_display(rng), min(3 * size, resources.word_height[1])
    return body, Style(title, title_size, accent), Style(entry, entry_size, accent)


def _columns(rng: Rng, layout: str, width: int, size: float) -> list[tuple[float, float]]:
    """The left and right edge of each column."""
    margin = width * rng.uniform(0.01, 0.1)
    if layout == "receipt":
        margin = max(margin, (width - size * rng.uniform(30, 50)) / 2)
    most = int((width - 2 * margin) / size / 30) if layout in ("article", "screen") else 1
    edges = np.linspace(margin - size, width - margin + size, rng.randint(1, max(most, 1)) + 1)
    return [(left + size, right - size) for left, right in pairwise(edges.tolist())]
