"""Pairing texts with faces that can draw them."""

from dataclasses import dataclass

from textdet2.data.synth.corpus import Corpus
from textdet2.data.synth.dice import Dice
from textdet2.data.synth.fonts import Fonts
from textdet2.data.synth.typeset import Pen

_SIGN_CASES = {"upper": 52.0, "title": 26.0, "lower": 12.0, "as listed": 10.0}
_SIGN_STYLES = {"plain": 47.0, "italic": 10.0, "mono": 3.0, "display": 40.0}
_PRINT_STYLES = {"plain": 70.0, "italic": 8.0, "mono": 19.0, "display": 3.0}
_PRINT_CASES = {"upper": 22.0, "title": 23.0, "as listed": 55.0}


@dataclass
class Hand:
    """A pen, a letter case, and a first word that the pen is sure to draw."""

    pen: Pen
    case: str
    first: str
    corpus: Corpus

    def words(self, dice: Dice, count: int, topic: str | None = None) -> list[str]:
        """More words that the pen draws. The first word stands in where it draws too few."""
        return [self._word(dice, topic) for _ in range(count)]

    def writes(self, word: str) -> bool:
        """Whether the word is within the alphabet, and the pen draws it."""
        return self.corpus.allows(word) and self.pen.face.draws(word)

    def _word(self, dice: Dice, topic: str | None) -> str:
        case = "title" if self.case == "as listed" and dice.chance(0.15) else self.case
        for attempt in range(12):  # the face may lack lower case, or the topic's digits
            word = self.corpus.token(dice, *((case, topic) if attempt < 4 else ("upper", None)))
            if self.pen.face.draws(word):
                return word
        return self.first


@dataclass
class Scribe:
    """Chooses what is written, and with which pen."""

    fonts: Fonts
    corpus: Corpus

    def for_print(self, dice: Dice, topic: str | None = None) -> Hand:
        """Body type, evenly spaced."""
        hand = self._hand(dice, dice.weighted(_PRINT_CASES), topic, dice.weighted(_PRINT_STYLES))
        hand.pen.tracking = dice.uniform(-0.03, 0.06)
        hand.pen.space = dice.uniform(0.95, 1.5)
        return hand

    def for_receipt(self, dice: Dice) -> Hand:
        """Typewriter capitals."""
        return self._hand(dice, "upper", "word", "mono")

    def for_sign(self, dice: Dice, may_stack: bool = False) -> Hand:
        """Any face, spaced as freely as on shop fronts and packaging."""
        hand = self._hand(dice, dice.weighted(_SIGN_CASES), None, dice.weighted(_SIGN_STYLES))
        pen, is_spaced = hand.pen, dice.chance(0.2 if hand.case == "upper" else 0.05)
        pen.tracking = dice.log_uniform(0.1, 0.8) if is_spaced else dice.uniform(-0.06, 0.08)
        pen.space = dice.uniform(0.9, 2)
        pen.bold = pen.face.stroke < 0.15 and dice.chance(0.7 if pen.face.stroke < 0.07 else 0.25)
        if dice.chance(0.06):
            pen.bounce = dice.uniform(0.04, 0.25)
        if hand.case in ("upper", "title") and dice.chance(0.07):
            pen.initial = dice.uniform(1.15, 1.5)
        pen.stacked = (
            may_stack and hand.case == "upper" and hand.first.isalpha() and dice.chance(0.04)
        )
        return hand

    def _hand(self, dice: Dice, case: str, topic: str | None, style: str) -> Hand:
        word = self.corpus.token(dice, case, topic)
        # Some face draws each character of the alphabet, though perhaps none draws them all.
        while (face := self.fonts.pick(dice, word, style)) is None:
            word = word[: len(word) // 2]
        return Hand(Pen(face), case, word, self.corpus)
