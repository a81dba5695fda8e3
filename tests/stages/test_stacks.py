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


def reading(text, score=0.95):
    return lambda points: Word(points, text, text_score=score)


def texts(words):
    return [word.text for word in words]


def test_stacked_capitals_are_one_word_in_one_polygon():
    (stack,) = join_stacks(column("HOTEL")[::-1], reading(""))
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
    assert join_stacks(words, reading("".join(texts(words)))) == words


def test_a_look_alike_among_capitals_is_one():
    assert texts(join_stacks(column("H0TEL"), reading(""))) == ["HOTEL"]


def without(letter, letters):
    return [word for word in column(letters) if word.text != letter]


def test_a_letter_without_an_outline_is_read_with_the_rest():
    (stack,) = join_stacks(without("E", "COPPER"), reading("COPPER"))
    assert (stack.text, stack.score) == ("COPPER", 0.9)


@pytest.mark.parametrize(
    "read", [reading("BARPUB"), reading("BAR PUB"), reading("BARXPUB", 0.5), reading("WINDOWS")]
)
def test_a_gap_parts_two_stacks_unless_a_letter_is_clearly_read_in_it(read):
    assert texts(join_stacks(without("-", "BAR-PUB"), read)) == ["BAR", "PUB"]


def test_an_index_with_a_letter_missed_stays_apart():
    assert texts(join_stacks(without("C", "ABCDE"), reading("ABCDE"))) == list("ABDE")


def test_a_digit_in_a_column_of_letters_is_not_read_again_as_a_letter():
    assert texts(join_stacks(column("RB8NA"), reading("RBBNA"))) == list("RB8NA")
