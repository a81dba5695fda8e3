"""Pairing texts with faces that can draw them."""

from dataclasses import dataclass

from textdet2.synth.corpus import Corpus
from textdet2.synth.fonts import FontCache
from textdet2.synth.rng import Rng
from textdet2.synth.typeset import Typesetter

_SIGN_CASES = {"upper": 52.0, "title": 26.0, "lower": 12.0, "as listed": 10.0}
_SIGN_STYLES = {"plain": 47.0, "italic": 10.0, "mono": 3.0, "display": 40.0}
_PRINT_STYLES = {"plain": 70.0, "italic": 8.0, "mono": 19.0, "display": 3.0}
_PRINT_CASES = {"upper": 22.0, "title": 23.0, "as listed": 55.0}


@dataclass
class TextStyle:
    """A typesetter, a letter case, and a first word that the typesetter is sure to draw."""

    typesetter: Typesetter
    case: str
    first: str
    corpus: Corpus

    def words(self, rng: Rng, count: int, topic: str | None = None) -> list[str]:
        """More words that the typesetter draws. The first word stands in where it draws too few."""
        return [self._word(rng, topic) for _ in range(count)]

    def writes(self, word: str) -> bool:
        """Whether the word is within the alphabet, and the typesetter draws it."""
        return self.corpus.allows(word) and self.typesetter.face.draws(word)

    def _word(self, rng: Rng, topic: str | None) -> str:
        case = "title" if self.case == "as listed" and rng.chance(0.15) else self.case
        for attempt in range(12):  # the face may lack lower case, or the topic's digits
            word = self.corpus.token(rng, *((case, topic) if attempt < 4 else ("upper", None)))
            if self.typesetter.face.draws(word):
                return word
        return self.first


@dataclass
class TextSampler:
    """Chooses what is written, and with which typesetter."""

    fonts: FontCache
    corpus: Corpus

    def for_print(self, rng: Rng, topic: str | None = None) -> TextStyle:
        """Body type, evenly spaced."""
        style = self._text_style(
            rng, rng.weighted(_PRINT_CASES), topic, rng.weighted(_PRINT_STYLES)
        )
        style.typesetter.tracking = rng.uniform(-0.03, 0.06)
        style.typesetter.space = rng.uniform(0.95, 1.5)
        return style

    def for_receipt(self, rng: Rng) -> TextStyle:
        """Typewriter capitals."""
        return self._text_style(rng, "upper", "word", "mono")

    def for_sign(self, rng: Rng, may_stack: bool = False) -> TextStyle:
        """Any face, spaced as freely as on shop fronts and packaging."""
        style = self._text_style(rng, rng.weighted(_SIGN_CASES), None, rng.weighted(_SIGN_STYLES))
        typesetter, is_spaced = (
            style.typesetter,
            rng.chance(0.2 if style.case == "upper" else 0.05),
        )
        typesetter.tracking = rng.log_uniform(0.1, 0.8) if is_spaced else rng.uniform(-0.06, 0.08)
        typesetter.space = rng.uniform(0.9, 2)
        typesetter.bold = typesetter.face.stroke < 0.15 and rng.chance(
            0.7 if typesetter.face.stroke < 0.07 else 0.25
        )
        if rng.chance(0.06):
            typesetter.bounce = rng.uniform(0.04, 0.25)
        if style.case in ("upper", "title") and rng.chance(0.07):
            typesetter.initial = rng.uniform(1.15, 1.5)
        typesetter.stacked = (
            may_stack and style.case == "upper" and style.first.isalpha() and rng.chance(0.04)
        )
        return style

    def _text_style(self, rng: Rng, case: str, topic: str | None, face_style: str) -> TextStyle:
        word = self.corpus.token(rng, case, topic)
        # Some face draws each character of the alphabet, though perhaps none draws them all.
        while (face := self.fonts.pick(rng, word, face_style)) is None:
            word = word[: len(word) // 2]
        return TextStyle(Typesetter(face), case, word, self.corpus)
