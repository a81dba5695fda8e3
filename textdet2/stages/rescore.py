"""From a lattice to the likeliest text, given what the caller allows and how people spell."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from textdet2.model_zoo.language import load_word_prior
from textdet2.ops.ctc_search import Hypothesis, search_ctc
from textdet2.stages.settings import Options
from textdet2.text.allow import Restriction
from textdet2.text.case import settle_case
from textdet2.text.charset import CharProbs, Charset, normalize
from textdet2.text.look_alikes import family_of, swaps_into
from textdet2.text.script import settle_script

_BEAM = 16
_FLOOR = 5e-4  # a text is in the running from this share of the best one's probability
_LEXICON_FLOOR = 1e-4  # and a lexicon's entry from this,
_NUMBER_FLOOR = 0.1  # unless it changes a number, whose neighbours are all as plausible
_CERTAIN = 0.9995  # No rule would change a text with this score.
_MANY_CLASSES = 2000
_TWINS = {c for script in ("LATIN", "GREEK", "CYRILLIC") for c in swaps_into(script).values()}
_DIGITS = re.compile(r"\d+")
_BARE_WORD = re.compile(r"([\W_]*)(.*?)([\W_]*)", re.DOTALL)


class Reading(NamedTuple):
    """A text, and how sure it is.

    Attributes:
        score: the mean probability of its characters.
        legibility: the same, if case, accents and look-alikes make no difference.
        char_probs, columns: each character's alternatives, and its place in the lattice.
    """

    text: str
    score: float
    legibility: float
    char_probs: CharProbs
    columns: list[int]


class Rescorer:
    """Every rule on top of a recognizer's probabilities, in the order in which they apply.

    1. `options.allow` rules characters out.
    2. Word frequencies, times `spelling_weight`, tip the choice between likely texts.
    3. Look-alike characters follow their neighbours in case and in script.
    4. `options.lexicon` replaces a text by an entry that is likely too.
    """

    def __init__(self, charset: Charset, spelling_weight: float, options: Options) -> None:
        self.charset = charset
        self.restriction = Restriction(charset, options.allow)
        self._weight, self._options, self._lexicon = spelling_weight, options, options.lexicon
        self._prior = load_word_prior() if spelling_weight else None

    def __call__(self, lattice: np.ndarray) -> Reading:
        """Reads one word, from a lattice that `restriction` has been applied to."""
        symbols, peaks, log_prob = self._likeliest(search_ctc(lattice, _BEAM, _FLOOR))
        probs = lattice[peaks]
        count = max(len(peaks) + self._hidden(lattice), 1)
        score = legibility = float(probs[range(len(peaks)), symbols].sum()) / count
        char_probs, text = (
            CharProbs(self.charset.characters, probs[:, 1:]),
            self.charset.decode(symbols),
        )
        if score < _CERTAIN:
            families = _families(self.charset)
            legibility = float((probs * (families == families[symbols][:, None])).sum()) / count
            # A lone character's probability may be shared out between two columns.
            legibility = max(legibility, math.exp(log_prob) * bool(peaks))
            text = settle_case(text, char_probs)
        text = settle_script(text, self.restriction.characters)
        return self.correct(Reading(text, score, legibility, char_probs, peaks), lattice)

    def narrow(self, lattice: np.ndarray) -> tuple[np.ndarray, "Rescorer"]:
        """The lattice without most classes that it rules out, and a rescorer for the rest.

        With all the classes of Chinese, one page's lattices would take a gigabyte.
        """
        if self.charset.size <= _MANY_CLASSES:
            return lattice, self
        is_kept = lattice.max(0, initial=0) > _LEXICON_FLOOR
        # The rules may write these, however unlikely they look.
        wanted = {" ", self.charset.characters[0], *_TWINS, *normalize(self._options.allow or "")}
        is_kept[[0, *(i for c in wanted for i in self.charset.encode(c) or ())]] = True
        kept = np.flatnonzero(is_kept)
        charset = Charset(self.charset.decode(kept))
        return lattice[:, kept], Rescorer(charset, self._weight, self._options)

    def correct(self, reading: Reading, lattice: np.ndarray) -> Reading:
        """The reading with the nearest entry between its outer marks, if the lattice allows it."""
        if self._lexicon is None or not reading.text:
            return reading
        bare = _BARE_WORD.fullmatch(reading.text)
        assert bare is not None
        own = self._log_prob(reading.text, lattice)
        alphabet, probs = reading.char_probs
        for start, end in dict.fromkeys([bare.span(2), bare.span()]):
            word = reading.text[start:end]
            entry = self._lexicon.correct(word, CharProbs(alphabet, probs[start:end]))
            entry = self.restriction.spell(entry) or word
            text = reading.text[:start] + entry + reading.text[end:]
            keeps_marks = len(bare[1] + bare[3]) <= sum(not c.isalnum() for c in text)
            least = own + math.log(_NUMBER_FLOOR if _is_new_number(word, entry) else _LEXICON_FLOOR)
            if entry != word and keeps_marks and self._log_prob(text, lattice) >= least:
                return reading._replace(text=text)
        return reading

    def _likeliest(self, found: Sequence[Hypothesis]) -> Hypothesis:
        best, *others = found
        if not others or self._is_out_of_reach(best, others):
            return best
        rivals = defaultdict(list)
        for hypothesis in found:
            rivals[self.charset.decode(hypothesis.symbols).lower()].append(hypothesis)
        merits = {text: _log_sum(forms) for text, forms in rivals.items()}
        if self._prior:
            texts = sorted(merits, key=merits.__getitem__, reverse=True)
            for text, score in zip(texts, self._prior.rescore(texts), strict=True):
                merits[text] += self._weight * score
        return rivals[max(merits, key=merits.__getitem__)][0]

    def _is_out_of_reach(self, best: Hypothesis, others: list[Hypothesis]) -> bool:
        """Whether the others could not win even together. It spares most words the rescoring."""
        room = self._prior.headroom(self.charset.decode(best.symbols)) if self._prior else 0.0
        return best.log_prob - _log_sum(others) > self._weight * room

    def _hidden(self, lattice: np.ndarray) -> int:
        """The columns in which the blank won only because its rivals were forbidden."""
        if not self.restriction.forbids:
            return 0
        return int((lattice[lattice.sum(1) < 0.5].argmax(1) == 0).sum())

    def _log_prob(self, text: str, lattice: np.ndarray) -> float:
        """CTC's forward algorithm, whatever the case of the text."""
        states = np.zeros((len(lattice), 2 * len(text) + 1))
        states[:, ::2] = lattice[:, :1]
        for i, character in enumerate(text):
            forms = {character, character.lower(), character.upper()}
            classes = [found[0] for form in forms if (found := self.charset.encode(form))]
            states[:, 2 * i + 1] = lattice[:, classes].sum(1)
        may_skip = np.zeros(states.shape[1])
        may_skip[3::2] = [a != b for a, b in zip(text.lower(), text.lower()[1:], strict=False)][
            : len(text) - 1
        ]
        forward, log_scale = np.eye(1, states.shape[1] + 2, 2)[0], 0.0
        for column in np.maximum(states, 1e-12):
            forward[2:] = (forward[2:] + forward[1:-1] + may_skip * forward[:-2]) * column
            log_scale += math.log(total := forward.sum())
            forward /= total
        return log_scale + math.log(max(forward[-2:].sum(), 1e-300))


@lru_cache(maxsize=8)
def _families(charset: Charset) -> np.ndarray:
    """For each class, a number that it shares with its other case, its accents and its twins."""
    return np.unique(["", *map(family_of, charset.characters)], return_inverse=True)[1]


def _is_new_number(word: str, entry: str) -> bool:
    """Whether digits change, other than a stray one among letters becoming a letter."""
    before, after = _DIGITS.findall(word), _DIGITS.findall(entry)
    return before != after and bool(before and (after or not any(map(str.isalpha, word))))


def _log_sum(forms: list[Hypothesis]) -> float:
    best = forms[0].log_prob
    return best + math.log(sum(math.exp(form.log_prob - best) for form in forms))
