"""The parts of a page. Each fills a column downwards from `y` and returns where it ends."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textdet2.synth.canvas import Canvas, Style
from textdet2.synth.colours import Colour, any_colour, contrasting, mix
from textdet2.synth.fonts import FontCache
from textdet2.synth.ornaments import icon, leader
from textdet2.synth.rng import Rng

_VALUES = ("word", "word", "number", "digits", "key", "key", "price", "date", "code", "address")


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
    fonts: FontCache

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
    compose = rng.choice((style.text_style.words, style.text_style.passage))
    for row in rows:
        words = compose(rng, rng.randint(1, full) if row == rows[-1] else full)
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
    count = max(round(width / body.size / rng.uniform(5, 16)), 1)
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
    has_leaders, topic = rng.chance(0.3), rng.choice(("price", "price", "number", "key"))
    for row in rows:
        end = canvas.write(body, column.words(body, 4), column.left, split, row)
        value = column.value(body, topic)
        canvas.write(body, value, split, column.right, row, align=1)
        start = column.right - body.size * body.text_style.typesetter.width(value[0])
        if has_leaders and (length := (start - end) / body.size - 1) > 2:
            canvas.ornament(body, leader(rng, body.text_style.typesetter.face, length), start, row)
    if rng.chance(0.6):
        canvas.dashes(column.left, column.right, rows[-1] + body.size, body.colour)
    return rows[-1] + body.size


def contents(column: Column, y: float) -> float:
    """Titles and their page numbers. A lone digit must not pass for the end of its leader."""
    rng, canvas, body = column.rng, column.canvas, column.body
    typesetter, rows = body.text_style.typesetter, column.rows(y, rng.randint(3, 9), column.leading)
    right = column.right - (column.right - column.left) * rng.uniform(0, 0.4)
    for row in rows:
        end = canvas.write(body, column.words(body, 3, "word"), column.left, 0.7 * right, row)
        page = str(int(rng.log_uniform(1, 200)))
        start = right - body.size * typesetter.width(page)
        if (length := (start - end) / body.size - 0.5) > 2 and body.text_style.writes(page):
            stop = start - body.size * rng.uniform(0, 0.6)
            canvas.ornament(body, leader(rng, typesetter.face, length - 0.6), stop, row)
            canvas.write(body, [page], start, right + body.size, row)
    return rows[-1] + 0.4 * body.size


def toolbar(column: Column, y: float) -> float:
    """A row of buttons or menu entries, some with an icon."""
    rng, canvas, size = column.rng, column.canvas, column.body.size
    x, bottom, has_buttons = column.left, y + size * rng.uniform(2.2, 3.2), rng.chance(0.6)
    baseline = (y + bottom + size) / 2
    while True:
        style, words = column.body, column.words(column.body, 2, "word")
        indent = 2 * size * rng.chance(0.5)
        end = x + indent + size * (sum(map(style.text_style.typesetter.width, words)) + 1.5)
        if end > column.right:
            return bottom
        if has_buttons:
            face = any_colour(rng)
            canvas.box(x, y, end, bottom, face, filled=True)
            style = style._replace(colour=contrasting(rng, face, 100))
        if indent:
            canvas.ornament(style, icon(rng, column.fonts), x + indent, baseline)
        if not indent or rng.chance(0.7):
            canvas.write(style, words, x + indent, end, baseline, align=0.5)
        x = end + size * rng.uniform(0.3, 2)


def keypad(column: Column, y: float) -> float:
    """Keys or the days of a calendar, each with a lone character or an icon."""
    rng, canvas = column.rng, column.canvas
    style = column.body._replace(size=column.body.size * rng.log_uniform(1, 2.5))
    height = style.size * rng.log_uniform(2.8, 8)
    width, is_filled = height * rng.log_uniform(0.85, 1.6), rng.chance(0.7)
    gap = height * rng.uniform(0, 0.22)
    radius = (min(width, height) - gap) * rng.choice((0, 0.1, 0.2, 0.3, 0.5))
    face = mix(column.paper, style.colour, rng.uniform(0, 0.25 if is_filled else 1))
    rows, count = column.rows(y, rng.randint(2, 5), height), rng.randint(3, 9)
    for row in rows:
        for left in np.arange(column.left, column.right - width, width)[:count]:
            canvas.key((left, row - height, left + width - gap, row - gap), radius, face, is_filled)
            baseline, right = row - (height + gap - style.size) / 2, left + width - gap
            if rng.chance(0.12):
                canvas.ornament(
                    style, icon(rng, column.fonts), (left + right + style.size) / 2, baseline
                )
            else:
                canvas.write(style, column.value(style, "key"), left, right, baseline, align=0.5)
    return rows[-1]


def aside(column: Column, y: float) -> float:
    """One short entry with much blank paper around it, such as a page number."""
    rng, style = column.rng, column.entry
    bottom = y + style.size * rng.uniform(4, 16)
    words = column.value(style, rng.choice(("key", "key", "digits", "digits", "word")))
    column.canvas.write(style, words, column.left, column.right, (y + bottom) / 2, rng.random())
    return bottom


def figure(column: Column, y: float) -> float:
    """A bar chart or a bar code: marks that are not text."""
    rng, size = column.rng, column.body.size
    is_code, bottom = rng.chance(0.5), y + size * rng.uniform(3, 8)
    x = rng.uniform(column.left, (column.left + column.right) / 2)
    end, colour = (
        min(x + 25 * size, column.right),
        column.body.colour if is_code else any_colour(rng),
    )
    if is_code:
        digits, baseline = column.body.text_style.words(rng, 3, "digits"), bottom + 1.3 * size
        column.canvas.write(column.body, digits, x - size, end, baseline)
    while x < end:
        width = rng.randint(0, 3) if is_code else size
        column.canvas.box(
            x, y if is_code else rng.uniform(y, bottom), x + width, bottom, colour, True
        )
        x += width + rng.randint(2, 5)
    return bottom + 1.5 * size * is_code
