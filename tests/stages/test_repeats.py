import numpy as np

from textdet2.document import Word
from textdet2.stages.repeats import drop_repeats


def word(text, x, width, height=20, score=0.99):
    corners = np.array([(x, 0), (x + width, 0), (x + width, height), (x, height)], float)
    return Word(corners, text, text_score=score)


def test_a_piece_of_a_word_goes_but_neighbours_and_small_print_stay():
    kept = [word("5348", 0, 60), word("kg", 55, 30), word("no", 20, 12, height=6)]
    assert drop_repeats([word("5", 0, 15), *kept]) == kept


def test_a_doubtful_character_on_a_surer_ones_ink_goes():
    kept = [word("i", 0, 6), word("-", 40, 8), word("*", 80, 6, 6, 0.95), word("Note", 60, 50)]
    specks = [word("1", 0, 8, height=6, score=0.7), word(".", 34, 20, height=16, score=0.6)]
    assert drop_repeats([*specks, *kept]) == kept


def test_a_mark_that_two_lines_read_stays_once():
    kept = word("/", 4, 8)
    assert drop_repeats([word("/", 0, 14, score=0.97), kept]) == [kept]


def test_a_large_doubtful_letter_keeps_its_place_around_small_words():
    words = [word("Q", 0, 200, height=200, score=0.8), word("mart", 20, 60)]
    assert drop_repeats(words) == words
