import numpy as np
import pytest

from textdet2.document import Word
from textdet2.stages.stacks import join_stacks
from textdet2.text.charset import CharProbs


def word(text, x, y, width=16):
    corners = np.array([[0, 0], [width, 0], [width, 20], [0, 20]], np.float32)
    probs = CharProbs("A", np.ones((len(text), 1)))
    return Word(corners + np.array([x, y], np.float32), text, 0.9, 0.9, char_probs=probs)


def column(letters, pitch=26):
    return [word(letter, 100, pitch * i) for i, letter in enumerate(letters)]


def test_stacked_capitals_are_one_word_in_one_polygon():
    (stack,) = join_stacks(column("HOTEL")[::-1])
    assert stack.text == "HOTEL"
    np.testing.assert_allclose([stack.polygon.min(0), stack.polygon.max(0)], [(100, 0), (116, 124)])


@pytest.mark.parametrize(
    "words",
    [
        column("ABCDE"),  # an index
        column("HOTEL", pitch=50),
        column("31415"),
        column("NO"),
        column("X000"),
        [*column("BACA"), *(word("grade", 0, 26 * i, 60) for i in range(4))],  # a table
    ],
)
def test_other_columns_stay_apart(words):
    assert join_stacks(words) == words


def test_a_look_alike_among_capitals_is_one():
    assert [word.text for word in join_stacks(column("H0TEL"))] == ["HOTEL"]
