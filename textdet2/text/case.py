"""Settles look-alike characters, such as `w` and `W` or `O` and `0`, by their neighbours."""

import re
from functools import lru_cache

import numpy as np

from textdet2.text.charset import ALPHANUMERIC_RUNS, CharProbs

_LOWER, _INITIAL, _UPPER, _DIGIT, _OTHER = range(5)  # an initial is the first of some capitals
# The cost, in nats, of each kind of character (columns) after each kind (rows). It is low enough
# that a clear reading, as of "iPhone", stands. Codes such as "eth0" mix digits in freely, so the
# cost of a digit only breaks a tie.
_COSTS = np.array(
    [
        [0.0, 4.0, np.inf, 0.5, 0.0],
        [0.0, np.inf, 0.0, 0.5, 0.0],
        [4.0, np.inf, 0.0, 0.5, 0.0],
        [0.5, 0.5, np.inf, 0.0, 0.0],
        [0.0, 0.0, np.inf, 0.0, 0.0],
    ]
)
# Alone, these are far rarer than their twins.
_LIKELIER_ALONE = {"l": "I", "O": "0", "ı": "1"}
_LONE_TWIN = re.compile(r"(l(?='(?:m|d|ll|ve)$)|[lOı]$).*")
_DIGIT_TWINS = dict(zip("oOlIıó", "001116", strict=True))
# Old-style figures look like small letters, but letters seldom follow a sign or lead a fraction.
# `-l` may be an option, `I.12` a section, and `l.12` a line.
_NUMBER = re.compile(
    rf"(?!-[a-zA-Z]\W*$)(?=[-+.]|\d[\do]|[^lI]\.\d\d)[-+]?[\d.,{''.join(_DIGIT_TWINS)}]+"
)
_TWIN_ODDS = 0.05


def settle_case(text: str, char_probs: CharProbs) -> str:
    """The likeliest text of the same length, given that words seldom mix cases or digits."""

    def settle(run: re.Match[str]) -> str:
        if run[0].isdigit() or _is_plain_word(run[0]):
            return run[0]
        return _likeliest(char_probs._replace(probs=char_probs.probs[run.start() : run.end()]))

    def swap(i: int, twin: str) -> str:
        alphabet, probs = char_probs.alphabet, char_probs.probs[i]
        is_likely = twin in alphabet and probs[alphabet.index(twin)] > _TWIN_ODDS * probs.max()
        return twin if is_likely else text[i]

    if lone := _LONE_TWIN.fullmatch(text):
        first = swap(0, _LIKELIER_ALONE[lone[1]])
        if first != text[0]:
            return first + text[1:]
    if _NUMBER.fullmatch(text):
        number = "".join(swap(i, _DIGIT_TWINS.get(c, c)) for i, c in enumerate(text))
        if not any(map(str.isalpha, number)):
            return number
    return ALPHANUMERIC_RUNS.sub(settle, text)


def _likeliest(char_probs: CharProbs) -> str:
    members = _kinds(char_probs.alphabet)
    probs = char_probs.probs[:, None, :] * members  # (characters, kinds, alphabet)
    costs = -np.log(np.maximum(probs.max(2), 1e-30))
    costs[costs.argmin(1) != _OTHER, _OTHER] = np.inf  # or the x of `x11` would escape as `×`
    total = np.where(np.arange(len(_COSTS)) == _OTHER, 0.0, np.inf)
    steps = []
    for cost in costs:  # Viterbi
        paths = total[:, None] + _COSTS
        steps.append(paths.argmin(0))
        total = paths.min(0) + cost
    kinds = [int(total.argmin())]
    for step in steps[:0:-1]:
        kinds.append(int(step[kinds[-1]]))
    chosen = probs[np.arange(len(probs)), kinds[::-1]].argmax(1)
    return "".join(char_probs.alphabet[i] for i in chosen)


def _is_plain_word(run: str) -> bool:
    return run.isalpha() and run in (run.lower(), run.upper(), run.capitalize())


@lru_cache(maxsize=8)
def _kinds(alphabet: str) -> np.ndarray:
    """Which characters are of each kind. Letters without case count as other."""
    lower, upper, digit = np.array([(c.islower(), c.isupper(), c.isdigit()) for c in alphabet]).T
    return np.stack([lower, upper, upper, digit, ~(lower | upper | digit)])
