import numpy as np

from textdet2.document import Word
from textdet2.stages.repeats import drop_repeats


def word(text, x, width, height=20):
    return Word(np.array([(x, 0), (x + width, 0), (x + width, height), (x, height)], float), text)


def test_a_piece_of_a_word_goes_but_neighbours_and_small_print_stay():
    kept = [word("5348", 0, 60), word("kg", 55, 30), word("no", 20, 12, height=6)]
    assert drop_repeats([word("5", 0, 15), *kept]) == kept
