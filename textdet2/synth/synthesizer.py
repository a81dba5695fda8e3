"""The generator's public face."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.synth.backgrounds import Backgrounds
from textdet2.synth.corpus import Corpus
from textdet2.synth.document import draw_document
from textdet2.synth.fonts import FontCache
from textdet2.synth.resources import Resources
from textdet2.synth.rng import Rng
from textdet2.synth.scene import draw_scene
from textdet2.synth.snippet import draw_line, draw_sign, draw_word
from textdet2.synth.text_sampler import TextSampler
from textdet2.text.charset import Charset, normalize

_PAGES = {"scene": draw_scene, "document": draw_document}
SNIPPETS = {"word": draw_word, "line": draw_line, "sign": draw_sign}
KINDS = (*_PAGES, *SNIPPETS)
MIN_SIDE, MAX_SIDE = 32, 4096
MIN_WORD_HEIGHT = 4


class Synthesizer:
    """Draws labelled pictures of text. A sample depends on the arguments and `rng` alone.

    Args:
        fonts: font files, or folders of them. By default, those installed.
        words: UTF-8 word lists or running text. By default, everyday English, or made-up words
            for a charset of another script.
        backgrounds: photos without text, or folders of them. By default, generated grounds.
        charset: the only characters to draw. By default, those of `words` with digits and
            punctuation, or the "latin" charset.
        word_height: the least and the greatest capital height in scenes, in pixels. A document's
            small print goes down to three quarters of the least.
        word_count: the least and the most words in a scene. It gets fewer if it runs out of room.
        curved: the share of signs that are bent.
        texts: UTF-8 prose or source code, which printed lines quote with its punctuation.
        blanks: the share of lines and signs that show no text. Their one word is empty.
    """

    def __init__(
        self,
        fonts: Sequence[str | Path] = (),
        words: Sequence[str | Path] = (),
        backgrounds: Sequence[str | Path] = (),
        charset: Charset | str | None = None,
        *,
        word_height: tuple[float, float] = (8, 80),
        word_count: tuple[int, int] = (4, 30),
        curved: float = 0.3,
        texts: Sequence[str | Path] = (),
        blanks: float = 0.0,
    ) -> None:
        _check_range("word height", word_height, MIN_WORD_HEIGHT, MAX_SIDE)
        _check_range("word count", word_count, 0, 10_000)
        _check_range("the share of curved signs", (curved, curved), 0, 1)
        _check_range("the share of blanks", (blanks, blanks), 0, 1)
        characters = (
            charset.characters if isinstance(charset, Charset) else normalize(charset or "")
        )
        grounds, faces = Backgrounds(backgrounds), FontCache(fonts)
        sampler = TextSampler(faces, Corpus(words, characters, faces.drawable, texts))
        self._resources = Resources(sampler, grounds, word_height, word_count, curved, blanks)

    def sample(
        self, kind: str, rng: np.random.Generator, size: tuple[int, int] = (640, 640)
    ) -> tuple[np.ndarray, list[Word]]:
        """An RGB image and its words, each a polygon of 14 points clockwise from its top left.

        Args:
            kind: "scene" or "document"; or, with some unlabelled surroundings, one "word", one
                printed "line", or one line of a "sign". A line's words are in reading order.
            size: the height and width of a scene or a document. Other pictures fit their text.
        """
        scalars = Rng(int(rng.integers(1 << 62)))
        if kind in SNIPPETS:
            return SNIPPETS[kind](self._resources, scalars)
        check_request(kind, size)
        return _PAGES[kind](self._resources, scalars, (int(size[0]), int(size[1])))


def check_request(kind: str, size: tuple[int, int]) -> None:
    """Refuses an unknown kind, or a picture size out of range."""
    if kind not in KINDS:
        raise InputError(f"unknown kind {kind!r}; choose from {', '.join(KINDS)}")
    for side in size:
        _check_range("a picture's side", (side, side), MIN_SIDE, MAX_SIDE)


def _check_range(name: str, values: Sequence[float], low: float, high: float) -> None:
    if not low <= values[0] <= values[1] <= high:
        given = " to ".join(dict.fromkeys(f"{value:g}" for value in values))
        order = ", the lesser first" if values[0] > values[1] else ""
        raise InputError(f"{name} must lie between {low} and {high}{order}; got {given}")
