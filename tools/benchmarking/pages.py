"""Dense pages of print, drawn the same way every time."""

import random
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from textdet2.document import Page, Word
from textdet2.io.drawing import default_font
from textdet2.synth.vocabulary import ENGLISH

_WIDTH, _HEIGHT, _MARGIN = 1654, 2339, 150  # A4 at 200 dpi
_FONT_SIZE, _LINE_HEIGHT = 26, 40


def draw_dense_page(path: Path, seed: int) -> Page:
    """Saves a page of about 900 words, and returns its labels."""
    rng, font = random.Random(seed), ImageFont.truetype(default_font(), _FONT_SIZE)
    image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    draw, words = ImageDraw.Draw(image), []
    for y in range(_MARGIN, _HEIGHT - _MARGIN, _LINE_HEIGHT):
        x: float = _MARGIN
        while x + font.getlength(text := rng.choice(ENGLISH)) < _WIDTH - _MARGIN:
            draw.text((x, y), text, "black", font)
            right, bottom = x + font.getlength(text), y + 1.1 * _FONT_SIZE
            words.append(Word(np.array([(x, y), (right, y), (right, bottom), (x, bottom)]), text))
            x = right + font.getlength(" ")
    image.save(path)
    return Page(str(path), _WIDTH, _HEIGHT, words)
