"""The shipped spelling prior, and how it is made."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from safetensors.numpy import load_file, save

from textdet2.io.files import atomic_write, read_text
from textdet2.text.language import LetterModel

LETTER_MODEL = Path(__file__).with_name("weights") / "letters.safetensors"

_DAMPING = 0.7  # of a word's count, so that the commonest words do not drown the rest


@cache
def load_letter_model() -> LetterModel:
    return LetterModel(**load_file(LETTER_MODEL))


def build_letter_model(files: Iterable[Path], output: Path) -> None:
    """Fits a model to word lists or running text. A file that is named twice counts twice."""
    weights: dict[str, float] = {}
    for file in files:
        for word, count in Counter(read_text(file).lower().split()).items():
            weights[word] = weights.get(word, 0) + count**_DAMPING
    with atomic_write(output) as stream:
        stream.write(save(vars(LetterModel.fit(weights))))
