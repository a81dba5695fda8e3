"""Pairing texts with faces that can draw them."""

import string
from dataclasses import dataclass

from textdet2.synth.corpus import Corpus
from textdet2.synth.fonts import FontCache
from textdet2.synth.rng import Rng
from textdet2.synth.segments import SegmentFace
from textdet2.synth.typeset import Raster, Typesetter

_SIGN_CASES = {"upper": 52.0, "title": 26.0, "lower": 12.0, "as listed": 10.0}
_SIGN_STYLES = {"plain": 47.0, "italic": 10.0, "mono": 3.0, "display": 40.0}
_PRINT_STYLES = {"plain": 70.0, "italic": 9.0, "mono": 18.0, "display": 3.0}
_PRINT_CASES = {"upper": 22.0, "title": 23.0, "as listed": 55.0}
_RASTERS: dict[Raster, float] = {"scaled": 52.0, "hinted": 44.0, "bitmap": 4.0}
_FIGURES = {"kern": 78.0, "onum": 12.0, "pnum": 6.0, "zero": 4.0}  # "kern" leaves the face's own
_NO_TALL_LETTERS = str.maketrans("", "", "bdfghjklpqty")
_PLATE_CHARACTERS = (string.ascii_uppercase, string.digits, string.digits + string.ascii_uppercase)
_LIGATURES = {"fi": "ﬁ", "fl": "ﬂ"}


@dataclass
class TextStyle:
    """A typesetter, a letter case, and a first word that its face is sure to draw."""

    typesetter: Typesetter
    case: str
    first: str
    corpus: Corpus

    def words(self, rng: Rng, count: int, topic: str | None = None) -> list[str]:
        """More words that the face draws. The first word stands in where it draws too few."""
        return [self._word(rng, topic) for _ in range(count)]

    def passage(self, rng: Rng, count: int) -> list[str]:
        """Running text: a quotation from the corpus if it has any, or else separate words."""
        words = [word for word in self.corpus.passage(rng, count) if self.writes(word)]
        return words or self.words(rng, count)

    def writes(self, word: str) -> bool:
        """Whether the word is within the alphabet, and the face draws it."""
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
    """Chooses what is written, and how."""

    fonts: FontCache
    corpus: Corpus

    def for_print(
        self, rng: Rng, topic: str | None = None, first: str = "", face_style: str = ""
    ) -> TextStyle:
        """Body type."""
        case = rng.weighted(_PRINT_CASES)
        first = first or self.corpus.token(rng, case, topic)
        style = self._style(rng, case, first, face_style or rng.weighted(_PRINT_STYLES))
        typesetter = style.typesetter
        typesetter.raster = rng.weighted(_RASTERS)
        if typesetter.raster == "scaled":
            typesetter.tracking = rng.uniform(-0.04, 0.06)
            typesetter.wobble = rng.uniform(0, 0.09) * rng.chance(0.35)
        elif rng.chance(0.6):
            # Contextual forms are off, since faces for code would draw `->` as an arrow.
            typesetter.features = "-calt", rng.weighted(_FIGURES)
        typesetter.space = rng.uniform(0.8, 1.1) if rng.chance(0.7) else rng.uniform(1.1, 1.8)
        return style

    def for_receipt(self, rng: Rng) -> TextStyle:
        """Typewriter capitals."""
        return self._style(rng, "upper", self.corpus.token(rng, "upper", "word"), "mono")

    def for_sign(self, rng: Rng, may_stack: bool = False, first: str = "") -> TextStyle:
        """Any face, spaced as freely as on shop fronts and packaging."""
        case = rng.weighted(_SIGN_CASES)
        first = first or self.corpus.token(rng, case)
        style = self._style(rng, case, first, rng.weighted(_SIGN_STYLES))
        typesetter, is_spaced = style.typesetter, rng.chance(0.2 if case == "upper" else 0.05)
        stroke = typesetter.face.stroke
        typesetter.tracking = rng.log_uniform(0.1, 0.8) if is_spaced else rng.uniform(-0.06, 0.08)
        typesetter.space = rng.uniform(0.9, 2)
        typesetter.bold = stroke < 0.15 and rng.chance(0.7 if stroke < 0.07 else 0.25)
        if rng.chance(0.06):
            typesetter.bounce = rng.uniform(0.04, 0.25)
        if case in ("upper", "title") and rng.chance(0.07):
            typesetter.initial = rng.uniform(1.15, 1.5)
        may_stack &= case == "upper" and style.first.isalpha()
        typesetter.stacked = may_stack and rng.chance(0.12)
        return style

    def for_display(self, rng: Rng) -> TextStyle:
        """The segments of a meter or a clock, or dots."""
        face, number = SegmentFace(rng), self.corpus.token(rng, "upper", "reading")
        if rng.chance(0.35) and face.draws(number):
            return TextStyle(Typesetter(face), "upper", number, self.corpus)
        return self.dotted(rng)

    def for_plate(self, rng: Rng) -> tuple[TextStyle, list[str]]:
        """A licence plate: groups of capitals and digits that spell nothing."""
        groups = [
            "".join(rng.choices(rng.choice(_PLATE_CHARACTERS), k=rng.randint(1, 4)))
            for _ in range(rng.randint(2, 3))
        ]
        words = rng.choice(("", "", " ", " ", "-")).join(groups).split()
        if not all(map(self.corpus.allows, words)):
            words = [self.corpus.token(rng, "upper", "code")]
        style = self._style(rng, "upper", words[0], rng.choice(("plain", "plain", "mono")))
        style.typesetter.tracking = rng.uniform(0.02, 0.2)
        style.typesetter.space = rng.uniform(1, 2.5)
        style.typesetter.bold = style.typesetter.face.stroke < 0.12
        return style, [word for word in words if style.writes(word)] or [style.first]

    def dotted(self, rng: Rng) -> TextStyle:
        """The dots of a pin printer or a message board."""
        first = self.corpus.token(
            rng, "upper", rng.choice(("word", "date", "digits", "digits", "code"))
        )
        style = self._style(rng, "upper", first, rng.choice(("mono", "mono", "plain")))
        style.typesetter.raster = "dots"
        return style

    def quotation(self, rng: Rng, count: int) -> tuple[TextStyle, list[str]]:
        """Running text, and body type that was chosen to draw it, rare letters included."""
        words = self.corpus.passage(rng, count)
        style = self.for_print(rng, first=max(words, key=max, default=""))
        if rng.chance(0.06):
            words = [word.upper() for word in words]
        elif style.typesetter.face.style != "mono" and rng.chance(0.5):
            for letters, ligature in _LIGATURES.items():
                words = [
                    w.replace(letters, ligature) if style.writes(ligature) else w for w in words
                ]
        return style, [word for word in words if style.writes(word)] or style.words(rng, count)

    def numbers_in_prose(self, rng: Rng, count: int) -> tuple[TextStyle, list[str]]:
        """Words and numbers by turns, set close: a space or a leading point is then easily lost."""
        style, start = self.for_print(rng, "digits"), rng.randrange(2)
        style.case, style.typesetter.space = "lower", rng.uniform(0.65, 1.05)
        topics = (("word", "digits") * count)[start : start + count]
        return style, [style.words(rng, 1, topic)[0] for topic in topics]

    def short_number(self, rng: Rng) -> tuple[TextStyle, list[str]]:
        """A few digits as a screen kerns them, which can tuck a point under a 4 or a 7."""
        digits = rng.choices("0011234456778901", k=rng.randint(1, 5))
        if rng.chance(0.6):
            digits.insert(rng.randrange(len(digits)), ".")
        number = rng.choice("--+") * rng.chance(0.2) + "".join(digits)
        style = self.for_print(rng, "digits", number if self.corpus.allows(number) else "")
        style.case, style.typesetter = "lower", Typesetter(style.typesetter.face, raster="hinted")
        style.typesetter.features = "-calt", rng.weighted(_FIGURES)
        style.typesetter.space = rng.uniform(0.6, 1)
        before, after = (style.words(rng, rng.chance(0.4), "word") for _ in range(2))
        return style, [*before, style.first, *after]

    def command(self, rng: Rng, count: int) -> tuple[TextStyle, list[str]]:
        """Options, paths and names. A monospaced mark has room around it, yet parts no word."""
        style = self.for_print(rng, "syntax", face_style=rng.choice(("mono", "")))
        style.case = "lower"
        topics = rng.choices(("syntax", "address", "word", "word"), k=count - 1)
        words = [style.first, *(style.words(rng, 1, topic)[0] for topic in topics)]
        return style, rng.sample(words, len(words))

    def low_letters(self, rng: Rng, count: int) -> tuple[TextStyle, list[str]]:
        """Words with no tall letter. They fill their line's height, as capitals would."""
        style = self.for_print(rng, "word")
        style.case = "lower"
        words = [word.translate(_NO_TALL_LETTERS) for word in style.words(rng, count, "word")]
        return style, [word for word in words if word] or [style.first]

    def other_script(self, rng: Rng, count: int, on_sign: bool) -> tuple[TextStyle, list[str]]:
        """Made-up words in a script outside the alphabet, at times among ordinary ones."""
        letters = rng.choice(self.corpus.other_scripts)
        case = rng.choice((str, str, str.capitalize, str.upper))
        words = [case("".join(rng.choices(letters, k=rng.randint(1, 10)))) for _ in range(count)]
        words = [word + rng.choice(",.:") * rng.chance(0.2) for word in words]
        style = (self.for_sign if on_sign else self.for_print)(rng, first=words[0])
        words = [word for word in words if style.typesetter.face.draws(word)] or [style.first]
        if rng.chance(0.4):
            words.insert(rng.randint(0, len(words)), *style.words(rng, 1))
        return style, words

    def _style(self, rng: Rng, case: str, word: str, face_style: str) -> TextStyle:
        # Some face draws each character of the alphabet, though perhaps none draws them all.
        while (face := self.fonts.pick(rng, word, face_style)) is None:
            word = word[: len(word) // 2] or self.corpus.token(rng, case)
        return TextStyle(Typesetter(face), case, word, self.corpus)
