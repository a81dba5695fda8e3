"""The last step for every model's words."""

from typing import TYPE_CHECKING

import numpy as np

from textdet2.document import Word
from textdet2.text.order import group_lines

if TYPE_CHECKING:
    from textdet2.text.lexicon import Lexicon


def finish_words(
    words: list[Word], image_size: tuple[int, int], lexicon: "Lexicon | None" = None
) -> list[Word]:
    """Puts words in reading order, inside an image of (height, width), spelt by the lexicon."""
    ordered = []
    for line, members in enumerate(group_lines([word.polygon for word in words])):
        for word in (words[i] for i in members):
            word.line = line
            word.polygon = word.polygon.clip(0, np.array(image_size[::-1], np.float32))
            if lexicon is not None and word.text:
                word.text = lexicon.correct(word.text, word.char_probs)
            ordered.append(word)
    return ordered
