#!/usr/bin/env python
"""Draws numbers alone, in columns and in prose, and counts those that a model loses or changes.

It shares no code with `textdet2 synth`. Give it fonts that the model was not trained on.
"""

import argparse
import random
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from textdet2 import Reader
from textdet2.model_zoo import DEFAULT_MODEL
from textdet2.synth.vocabulary import ENGLISH


def any_number(rng: random.Random) -> str:
    digits = "".join(rng.choices(string.digits, k=rng.choice((1, 2, 3, 4, rng.randint(1, 20)))))
    if rng.random() < 0.1:
        digits = digits[0] + rng.choice(string.digits) * (len(digits) - 1)
    if rng.random() < 0.4:
        point = rng.randrange(len(digits))
        digits = f"{digits[:point]}.{digits[point:]}"
    return rng.choice("---+") + digits if rng.random() < 0.3 else digits


def draw(rng: random.Random, kind: str, font_file: Path) -> tuple[Image.Image, list[str]]:
    """A picture, and the numbers in it."""
    size = rng.choice((14, 14, 15, 16, 18, 20, 24, 32, 48))
    font = ImageFont.truetype(font_file, size)
    shape = {"alone": (1, 1), "columns": (6, 3), "prose": (5, 2)}[kind]
    numbers = [[any_number(rng) for _ in range(shape[1])] for _ in range(shape[0])]
    rows = [[rng.choice(ENGLISH), *row] for row in numbers] if kind == "columns" else numbers
    if kind == "prose":
        rows = [[" ".join(_among_words(rng, row))] for row in numbers]
    gap, step = size * rng.uniform(1.5, 4), size * rng.uniform(1.35, 2.2)
    widths = [max(map(font.getlength, column)) + gap for column in zip(*rows, strict=True)]
    paper, ink = rng.choice((("white", "black"), ("white", "#333"), ("#1e1e1e", "#ddd")))
    image = Image.new("RGB", (round(sum(widths) + gap), round(len(rows) * step + 2 * gap)), paper)
    pen, is_ruled = ImageDraw.Draw(image), kind == "columns" and rng.random() < 0.5
    for i, row in enumerate(rows):
        x, y = gap / 2, gap + i * step
        for j, (text, width) in enumerate(zip(row, widths, strict=True)):
            anchor, left = ("rm", x + width - gap / 2) if j else ("lm", x + gap / 2)
            pen.text((left, y + step / 2), text, ink, font, anchor)
            if is_ruled:
                pen.rectangle((x, y, x + width, y + step), outline="grey")
            x += width
    return image, [number for row in numbers for number in row]


def _among_words(rng: random.Random, numbers: list[str]) -> Iterator[str]:
    for number in numbers:
        yield from rng.choices(ENGLISH, k=rng.randint(1, 3))
        yield number
    yield from rng.choices(ENGLISH, k=rng.randint(0, 2))


def main(args: argparse.Namespace) -> None:
    rng, reader = random.Random(args.seed), Reader(args.model)
    fonts = sorted(file for folder in args.fonts for file in folder.rglob("*.[ot]tf"))
    for kind, share in {"alone": 0.2, "columns": 0.4, "prose": 0.4}.items():
        drawn = wrong = 0
        while (left := round(share * args.count) - drawn) > 0:
            image, numbers = draw(rng, kind, font := rng.choice(fonts))
            read = Counter(reader(image).text.split())
            if lost := Counter(numbers[:left]) - read:
                instead = [text for text in read if text not in (*numbers, *ENGLISH)]
                print(f"{font.stem}, {kind}: {' '.join(lost)} -> {' '.join(instead)}")
            drawn, wrong = drawn + len(numbers[:left]), wrong + lost.total()
        print(f"{kind}: {wrong} of {drawn} lost or changed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", nargs="+", type=Path, help="folders of TTF and OTF files")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    main(parser.parse_args())
