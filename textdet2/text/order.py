"""Between the order in which text is seen, from left to right, and that in which it is read.

This is the part of Unicode's bidirectional algorithm that a line without control characters needs.
It is its own inverse, but for some numbers beside Latin letters, where sight cannot tell.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

# Kinds: R reads leftwards, L rightwards, D is a digit, A an Arabic one, S may part digits,
# T goes with a number, and N is neutral.
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "A", "CS": "S", "ES": "S", "ET": "T"}
_NUMBER = "T*[DA](?:S?[DA])*T*"
_RIGHTWARD_RUN = re.compile(f"L(?:[^RA]*[LD])?|{_NUMBER}|.")
_LEFTWARD_RUN = re.compile("R(?:[^L]*R)?|.")
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


def is_right_to_left(texts: Iterable[str]) -> bool:
    """Whether most of the letters are of a script such as Arabic or Hebrew."""
    text = "".join(texts)
    if text.isascii():
        return False
    kinds = [*map(_kind, text)]
    return kinds.count("R") > kinds.count("L")


def reorder_words(texts: Sequence[str], right_to_left: bool) -> list[int]:
    """The reading order of a line's words, given from left to right.

    Args:
        right_to_left: the direction of the page. Words of the other direction keep theirs.
    """
    if not right_to_left and "".join(texts).isascii():
        return list(range(len(texts)))
    # The space between two numbers parts them, so here they count as neutral.
    kinds = (next((k for k in map(_kind, text) if k in "LR"), "N") for text in texts)
    return [i for i, _ in _reorder("".join(kinds), right_to_left)]


def reorder_characters(text: str) -> tuple[str, list[int]]:
    """A line in the other order, and where in `text` each of its characters was."""
    kinds = "" if text.isascii() else "".join(map(_kind, text))
    if "R" not in kinds:
        return text, list(range(len(text)))
    if "AL" in map(unicodedata.bidirectional, text):  # In Arabic, % follows its number leftwards.
        kinds = kinds.replace("T", "N")
    order = list(_reorder(kinds, is_right_to_left([text])))
    characters = (text[i].translate(_MIRRORED) if turned else text[i] for i, turned in order)
    return "".join(characters), [i for i, _ in order]


def _reorder(kinds: str, right_to_left: bool, start: int = 0) -> Iterator[tuple[int, bool]]:
    """Each index in the other order, and whether it is in a stretch that was turned round."""
    if right_to_left:
        for run in reversed([*_RIGHTWARD_RUN.finditer(kinds)]):
            yield from ((start + i, len(run[0]) == 1) for i in range(*run.span()))
        return
    for run in _LEFTWARD_RUN.finditer(kinds):
        if run[0][0] == "R":
            yield from _reorder(run[0], True, run.start())
        else:
            yield run.start(), False


def _kind(character: str) -> str:
    return _KINDS.get(unicodedata.bidirectional(character), "N")
