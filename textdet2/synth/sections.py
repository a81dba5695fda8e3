"""The parts of a page. Each fills a column downwards from `y` and returns where it ends."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textdet2.synth.canvas import Canvas, Style
from textdet2.synth.colours import Colour, any_colour, contrasting, mix
from textdet2.synth.rng import Rng

_VALUES = ("word", "word", "number", "price", "date", "code", "address")


@dataclass
class Column:
    """A strip of a canvas, with the page's styles: `entry` is for what is filled in."""

    canvas: Canvas
    left: float
    right: float
    paper: Colour
    body: Style
    title: Style
    entry: Style
    leading: float  # from one baseline to the next, in pixels

    @property
    def rng(self) -> Rng:
        """The canvas's generator."""
        return self.canvas.rng

    def rows(self, y: float, count: int, step: float) -> list[float]:
        """The bottoms of `count` rows, or of as many as reach the end of the canvas."""
        count = max(min(count, int((len(self.canvas.image) - y) / step)), 1)
        return [y + step * (i + 1) for i in range(count)]

    def words(self, style: Style, most: int, topic: str | None = None) -> list[str]:
        """From one to `most` words."""
        return style.text_style.words(self.rng, self.rng.randint(1, most), topic)

    def value(self, style: Style, topic: str) -> list[str]:
        """What a field or a cell holds."""
        return self.words(style, 3 if topic == "word" else 1, topic)


Section = Callable[[Column, float], float]


def heading(column: Column, y: float) -> float:
    """A few large words, at times reversed out of a bar."""
    style, rng, canvas = column.title, column.rng, column.canvas
    bottom = y + 2.2 * style.size
    if rng.chance(0.2):
        bar = any_colour(rng)
        canvas.box(column.left, y, column.right, bottom, bar, filled=True)
        style = style._replace(colour=contrasting(rng, bar, 100))
    elif rng.chance(0.25):
        canvas.box(column.left, bottom, column.right, bottom, style.colour)
    words, align = column.words(style, 4, "word"), rng.choice((0, 0.5))
    canvas.write(style, words, column.left + 3, column.right, y + 1.55 * style.size, align)
    return bottom


def paragraph(column: Column, y: float) -> float:
    """Running text."""
    style, rng = column.body, column.rng
    rows = column.rows(y, rng.randint(2, 9), column.leading)
    full = int((column.right - column.left) / style.size / 4) + 1
    align = 0.5 if rng.chance(0.1) else 0.0
    for row in rows:
        words = style.text_style.words(rng, rng.randint(1, full) if row == rows[-1] else full)
        column.canvas.write(style, words, column.left, column.right, row, align)
    return rows[-1] + 0.4 * style.size


def form(column: Column, y: float) -> float:
    """Captions, each followed by a line, a box or a tick box, most of them filled in."""
    rng, canvas, body, size = column.rng, column.canvas, column.body, column.body.size
    rows = column.rows(y, rng.randint(2, 6), max(column.leading, size * rng.uniform(2.3, 3.4)))
    fields = rng.randint(1, int((column.right - column.left) / size / 28) + 1)
    frame = rng.choice(("line", "line", "dashes", "box", "tick", "none"))
    for row in rows:
        for left, right in pairwise(np.linspace(column.left, column.right, fields + 1)):
            caption = column.words(body, 2, "word")
            if body.text_style.writes(caption[-1] + ":") and caption[-1].isalpha():
                caption[-1] += ":"
            x = canvas.write(body, caption, left, right, row) + size * rng.uniform(0.6, 2)
            end, under = max(right - size, x), row + size * rng.uniform(0.1, 0.45)
            if frame == "dashes":
                canvas.dashes(x, end, under, body.colour)
            elif frame == "tick":
                canvas.box(x, row - size, x + size, row, body.colour)
                x += size
            elif frame != "none":
                canvas.box(
                    x, row - 1.6 * size if frame == "box" else under, end, under, body.colour
                )
            if rng.chance(0.8):
                entry = column.value(column.entry, rng.choice(_VALUES))
                canvas.write(column.entry, entry, x + 0.5 * size, end, row, 0.3 * rng.random())
    return rows[-1] + 0.6 * size


def table(column: Column, y: float) -> float:
    """A header and rows of cells, ruled, striped or bare."""
    rng, canvas, body = column.rng, column.canvas, column.body
    step, width = body.size * rng.uniform(1.9, 3), column.right - column.left
    count = max(round(width / body.size / rng.uniform(10, 18)), 1)
    edges = np.linspace(column.left, column.right, count + 1)
    topics = ["word", *rng.choices(_VALUES[1:-1], k=count - 1)]
    aligns = [0.0, *rng.choices((0, 0.5, 1), k=count - 1)]
    ruling = rng.choice(("grid", "grid", "rows", "stripes", "none"))
    rule = mix(body.colour, column.paper, rng.uniform(0, 0.7))
    rows, pad = column.rows(y, rng.randint(3, 10), step), 0.4 * body.size
    for i, row in enumerate(rows):
        if ruling == "stripes" and i % 2 == 0:
            canvas.box(
                column.left, row - step, column.right, row, mix(column.paper, rule, 0.2), True
            )
        for (left, right), topic, align in zip(pairwise(edges), topics, aligns, strict=True):
            if ruling in ("grid", "rows"):
                canvas.box(left, row - step if ruling == "grid" else row, right, row, rule)
            if rng.chance(0.9):
                words = column.value(body, topic if i else "word")
                canvas.write(
                    body, words, left + pad, right - pad, row - (step - body.size) / 2, align
                )
    return rows[-1]


def receipt(column: Column, y: float) -> float:
    """Items on the left and their prices on the right."""
    rng, canvas, body = column.rng, column.canvas, column.body
    rows = column.rows(y, rng.randint(2, 9), column.leading)
    split = max(column.right - 9 * body.size, (column.left + column.right) / 2)
    has_leaders = rng.chance(0.15)
    for row in rows:
        end = canvas.write(body, column.words(body, 4), column.left, split, row)
        canvas.write(body, column.value(body, "price"), split, column.right, row, align=1)
        if has_leaders:
            canvas.dashes(end + body.size / 2, split, row, body.colour)
    if rng.chance(0.6):
        canvas.dashes(column.left, column.right, rows[-1] + body.size, body.colour)
    return rows[-1] + body.size


def toolbar(column: Column, y: float) -> float:
    """A row of buttons or menu entries, some with an icon."""
    rng, canvas, size = column.rng, column.canvas, column.body.size
    x, bottom, has_buttons = column.left, y + size * rng.uniform(2.2, 3.2), rng.chance(0.6)
    baseline = (y + bottom + size) / 2
    while True:
        style, words = column.body, column.words(column.body, 2, "word")
        icon = 1.6 * size * rng.chance(0.3)
        end = x + icon + size * (sum(map(style.text_style.typesetter.width, words)) + 1.5)
        if end > column.right:
            return bottom
        if has_buttons:
            face = any_colour(rng)
            canvas.box(x, y, end, bottom, face, filled=True)
            style = style._replace(colour=contrasting(rng, face, 100))
        if icon:
            canvas.box(
                x + size / 2,
                baseline - size,
                x + icon,
                baseline,
                any_colour(rng),
                rng.chance(0.5),
            )
        canvas.write(style, words, x + icon, end, baseline, align=0.5)
        x = end + size * rng.uniform(0.3, 2)


def figure(column: Column, y: float) -> float:
    """A bar chart or a bar code: marks that are not text."""
    rng, size = column.rng, column.body.size
    is_code, bottom = rng.chance(0.5), y + size * rng.uniform(3, 8)
    x = rng.uniform(column.left, (column.left + column.right) / 2)
    end, colour = (
        min(x + 25 * size, column.right),
        column.body.colour if is_code else any_colour(rng),
    )
    while x < end:
        width = rng.randint(0, 3) if is_code else size
        column.canvas.box(
            x, y if is_code else rng.uniform(y, bottom), x + width, bottom, colour, True
        )
        x += width + rng.randint(2, 5)
    return bottom
