"""Each rule has a case that fails without it."""

import numpy as np
import pytest

from textdet2.geometry.boxes import image_frame
from textdet2.geometry.points import frame_points
from textdet2.stages.lines import Line
from textdet2.stages.rescore import Rescorer
from textdet2.stages.settings import Options
from textdet2.stages.words import join_words, read_words
from textdet2.text.case import settle_case
from textdet2.text.charset import CharProbs
from textdet2.text.lexicon import Lexicon

DIGITS = "0123456789"
LINE = Line(np.zeros((1, 1, 3)), frame_points(image_frame(20, 200), 7)[None], [0], (0, 0))


@pytest.fixture
def decode(charset, lattice):
    def run(*columns, weight=0.0, allow=None, lexicon=None):
        rescorer = Rescorer(
            charset, weight, Options(allow=allow, lexicon=lexicon and Lexicon(lexicon))
        )
        return join_words(read_words(LINE, lattice(*columns), rescorer))

    return run


def spelt(text):
    return [column for character in text for column in (character, "_")]


def test_merges_repeats_and_drops_blanks_and_outer_spaces(decode):
    reading = decode(*" _aa_ab b ")
    assert reading[:2] == ("aab b", pytest.approx(1))
    assert len(reading.char_probs.probs) == 5


def test_nothing_read_scores_zero(decode):
    assert decode(*"___")[:2] == ("", 0)


def test_a_text_counts_all_its_alignments(decode):
    assert decode("_x", "_x").text == "x"


@pytest.mark.parametrize(
    ("text", "allow", "read", "score"),
    [
        ("$1O0", DIGITS, "100", 1),
        ("l2", DIGITS, "12", 1),
        ("SOLD", DIGITS, "0", 0.25),
        ("Exit", "EXIT", "EXIT", 1),
        ("it's so", "itso", "itsso", 1),
        ("12.50", DIGITS, "12 50", 1),
        ("12.5O", DIGITS, "12 50", 1),
        ("12h30", DIGITS, "12 30", 1),
        ("12 50", DIGITS, "12 50", 1),
        ("12.50", DIGITS + ".", "12.50", 1),
    ],
)
def test_allow(decode, text, allow, read, score):
    assert decode(*spelt(text), allow=allow)[:2] == (read, pytest.approx(score, abs=1e-3))


def test_one_word_keeps_to_one_script(decode):
    assert decode("Д", "A", "М").text == "ДАМ"  # The A is Latin.


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        (["n", "o", "Ww"], "now"),
        (["T", "oO", "P"], "TOP"),
        (["2", "O0", "1", "9"], "2019"),
        (["Ss", "u", "n"], "Sun"),
        (["lI"], "I"),
        (["O0"], "0"),
        ([*"iPhone"], "iPhone"),
        ([*"B2B"], "B2B"),
        ([*"eth", {"0": 0.8, "o": 0.2}], "eth0"),
        ([*"RM", {"0": 0.8, "O": 0.2}, *".08"], "RM0.08"),
        ([*"Per", {"M": 0.9, "!": 0.1}, *"agick"], "PerMagick"),
    ],
)
def test_look_alikes_follow_their_neighbours(decode, columns, text):
    assert decode(*columns).text == text


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        ([*"mar", "hk", *"et"], "market"),
        ([*"ho", "u", "_s", "e"], "house"),
        ([*"XQZJ"], "XQZJ"),
        ([{"G": 0.9, "_": 0.1}, *"iris"], "Giris"),
        (["E", {"W": 0.95, "_": 0.05}, "L"], "EWL"),
        (["f", {"ø": 0.95, "o": 0.05}, "r"], "før"),
        ([*"40", "83"], "408"),
        (["0O", "1l"], "01"),
        ([*"12", "B_"], "12B"),
        ([*"q", "vu", *"ick A4"], "quick A4"),
    ],
)
def test_spelling_settles_only_doubts(decode, columns, text):
    reading = decode(*columns, weight=0.5)
    assert (reading.text, len(reading.char_probs.probs)) == (text, len(text))


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        ([*"(Gar", {"b": 0.99, "d": 0.01}, *"en),"], "(Garden),"),
        ([*"Gar", {"_": 0.9, "d": 0.1}, *"en"], "Garden"),
        (spelt("GARDEN."), "Garden."),
        (spelt("Garben"), "Garben"),
        (spelt("12346 hotel"), "12346 hotel"),
        ([*"New Y", "ao", *"rk"], "New York"),
        ([*"S", "l_", "_t", "."], "St."),
    ],
)
def test_a_lexicon_keeps_marks_and_replaces_only_what_could_be_its_entry(decode, columns, text):
    assert decode(*columns, lexicon=["Garden", "12345", "total", "New York", "St."]).text == text


@pytest.mark.parametrize(("rival", "text"), [(0.01, "12346"), (0.3, "12345")])
def test_a_lexicon_changes_a_number_only_if_it_is_in_real_doubt(decode, rival, text):
    assert decode(*"1234", {"6": 1 - rival, "5": rival}, lexicon=["12345"]).text == text


def test_a_lexicon_keeps_to_what_is_allowed(decode):
    assert decode(*spelt("12.50"), allow=DIGITS, lexicon=["1250"]).text == "12 50"
    assert decode(*"GAR", "BD", *"EN", allow="GARBDEN", lexicon=["garden"]).text == "GARDEN"


def test_a_space_may_be_shared_out_between_columns(decode):
    doubt = {" ": 0.25, "_": 0.75}
    assert decode(*"GL", doubt, *"on").text == "GLon"
    assert decode(*"GL", doubt, doubt, *"on").text == "GL on"


def test_a_lone_digit_between_two_columns_is_legible(decode):
    assert decode({"6": 0.6, "_": 0.4}, {"6": 0.6, "_": 0.4}).legibility > 0.8


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [("49", "two", "49 two"), ("day", ".18", "day .18"), ("A", "4", "A4"), ("1", "2", "12")],
)
def test_a_slight_space_parts_a_number_from_a_word(decode, before, after, text):
    assert decode(*before, {"_": 0.9, " ": 0.1}, *after).text == text


@pytest.mark.parametrize(
    ("columns", "read"),
    [
        ([".", "o0", "_", "o0"], ".00"),
        (["-", "l1", "5"], "-15"),
        (["2", "o0"], "20"),
        ([".", {"o": 0.9, "0": 0.1}], ".0"),
        (["-", {"l": 0.9, "1": 0.1}], "-l"),
        (["2", "0", "_", "o0", "_", "o0"], "2000"),
        (["o0", ".", "4", "1"], "0.41"),
        (["I1", ".", "1", "2"], "I.12"),
        ([".", "o"], ".o"),
        (["2", "5", "l"], "25l"),
        (["-", "o0", "l"], "-ol"),
    ],
)
def test_doubtful_letters_in_a_number_are_old_style_figures(decode, columns, read):
    assert decode(*columns).text == read


def test_a_doubtful_dotless_i_alone_is_an_old_style_one():
    doubt, sure = (CharProbs("ı1", np.array([[1 - p, p]])) for p in (0.2, 0.0))
    assert (settle_case("ı", doubt), settle_case("ı", sure)) == ("1", "ı")


@pytest.mark.parametrize(
    ("before", "space", "after", "text"),
    [("784", 0.6, "46", "78446"), ("784", 0.9, "46", "784 46"), ("20,", 0.6, "21", "20, 21")],
)
def test_only_a_clear_space_parts_digits(decode, before, space, after, text):
    gap = {" ": space, "_": 1 - space}
    assert decode(*"_" * 20, *spelt(before), gap, *spelt(after)).text == text
