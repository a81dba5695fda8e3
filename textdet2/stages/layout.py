"""Puts a page's words in reading order."""

from textdet2.document import Word
from textdet2.text.order import group_lines


def lay_out(words: list[Word]) -> list[Word]:
    """The same words, in order and each with its `line`."""
    ordered = []
    for line, members in enumerate(group_lines([word.polygon for word in words])):
        for i in members:
            words[i].line = line
            ordered.append(words[i])
    return ordered
