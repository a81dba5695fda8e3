"""The stages together, between a detector and a recognizer whose answers are known."""

import re

import numpy as np
import pytest

from textdet2.geometry.boxes import whole_image
from textdet2.geometry.points import centre_line
from textdet2.pipeline import Pipeline
from textdet2.stages.detect import Outline
from textdet2.stages.rectify import Rectifier
from textdet2.stages.settings import Options, Settings

PITCH, HEIGHT, MARGIN = 12, 20, 40  # of a character, and around the page
TURNED_DIGITS = str.maketrans("69", "96")


class NoNetworks:
    def __contains__(self, part):
        return False


class Typewriter:
    """Reads rows of text from where the band lies. Upside down, only digits are legible."""

    link_gap, end_margin = 2.5, 0.7

    def __init__(self, charset, lattice, rows, is_turned=False, doubts=None):
        self.charset, self._lattice, self.calls = charset, lattice, 0
        self._rows, self._is_turned, self._doubts = rows, is_turned, doubts or {}

    def __call__(self, regions):
        self.calls += len(regions)
        return [self._read(*centre_line(band)[[0, -1]]) for _, band in regions]

    def _read(self, start, end):
        if abs(end[1] - start[1]) > abs(end[0] - start[0]):
            return self._lattice("_")
        row, columns = self._rows[int((start[1] - MARGIN) // (2 * HEIGHT))], []
        count = round(abs(end[0] - start[0]) / 3)
        for x in start[0] + (end[0] - start[0]) * (np.arange(count) + 0.5) / count:
            cell, offset = divmod(x - MARGIN, PITCH)
            character = row[int(cell)] if 0 <= cell < len(row) and 3 < offset < 9 else "_"
            if (end[0] < start[0]) != self._is_turned:
                character = "\ufffd" if character.isalpha() else character.translate(TURNED_DIGITS)
            columns.append(self._doubts.get(character, character))
        return self._lattice(*columns)


@pytest.fixture
def spot(charset, lattice):
    def run(rows, marks, upright=False, link_gap=2.5, **typewriter):
        """Under each row, `marks` has a run of one letter for each outline."""
        outlines = [
            Outline(whole_image(PITCH * row.count(mark), HEIGHT) + corner(row.index(mark), i), 0.9)
            for i, row in enumerate(marks)
            for mark in sorted(set(row) - {" "})
        ]
        run.recognizer = Typewriter(charset, lattice, rows, **typewriter)
        run.recognizer.link_gap = link_gap
        settings = Settings(size=64, split_words=True, spelling_weight=0)
        stages = lambda looks: [outlines], Rectifier(NoNetworks(), 7), run.recognizer
        page = np.full((400, 600, 3), 255, np.uint8)
        for i, row in enumerate(rows):  # Dots are the only ink that a stage looks for.
            for dot in re.finditer(r"\.", row):
                x, y = corner(dot.start(), i).astype(int) + np.array([4, HEIGHT - 5])
                page[y : y + 4, x : x + 4] = 0
        return Pipeline(settings, charset, *stages).spot([page], Options(upright=upright))[0]

    return run


def corner(column, row):
    return np.array([MARGIN + PITCH * column, MARGIN + 2 * HEIGHT * row], np.float32)


def text_of(words):
    return " ".join(word.text for word in words)


@pytest.mark.parametrize(
    ("row", "marks"),
    [
        ("Total 12.50", "aaaaa bb cc"),  # a word in two outlines
        ("Total 12.50", "aaaaaaaaaaa"),  # two words in one
        ("x = 21.90", "a   bbbbb"),  # a mark between outlines
        ("-21.90 mg", " aaaaa bb"),  # and before them
        ("4000000002", "   aaaa   "),  # text that runs on
    ],
)
def test_words_are_what_the_recognizer_reads_wherever_the_outlines_fall(spot, row, marks):
    words = spot([row], [marks])
    assert text_of(words) == row
    start = 0
    for word in words:
        start = row.index(word.text, start)
        box = [*corner(start, 0), *corner(start + len(word.text), 0) + np.array([0, HEIGHT])]
        np.testing.assert_allclose([*word.polygon.min(0), *word.polygon.max(0)], box, atol=7)


def test_a_line_is_read_once(spot):
    assert text_of(spot(["one two three"], ["aaa bbb ccccc"])) == "one two three"
    assert spot.recognizer.calls == 1


def test_a_recognizer_of_words_is_given_one_at_a_time(spot):
    assert text_of(spot(["one two three"], ["aaa bbb ccccc"], link_gap=0)) == "one two three"
    assert spot.recognizer.calls == 3


@pytest.mark.parametrize(("marks", "text"), [("aaa bbb", "one two"), ("aaaaaaa", "onetwo")])
def test_a_doubtful_space_counts_between_outlines(spot, marks, text):
    assert text_of(spot(["one two"], [marks], doubts={" ": {" ": 0.1, "_": 0.9}})) == text


def test_a_doubtful_space_between_outlines_does_not_part_code_at_a_mark(spot):
    doubts = {"~": {" ": 0.1, "_": 0.9}}
    assert text_of(spot(["index.~html"], ["aaaaaa bbbb"], doubts=doubts)) == "index.html"


def test_a_doubtful_space_does_not_take_the_place_of_a_letter(spot):
    doubts = {"~": {" ": 0.2, "x": 0.8}}
    assert text_of(spot(["ma~im"], ["aaabb"], doubts=doubts)) == "maxim"


def test_a_doubtful_space_between_outlines_does_not_part_an_amount(spot):
    doubts = {"~": {" ": 0.2, ".": 0.8}}
    assert text_of(spot(["48~93"], ["aaabb"], doubts=doubts)) == "48.93"


@pytest.mark.parametrize(("row", "text"), [("O P E N", "OPEN"), ("1 2 3 4", "1 2 3 4")])
def test_letters_set_wide_in_one_outline_are_a_word(spot, row, text):
    assert text_of(spot([row], ["aaaaaaa"])) == text


def test_a_doubtful_word_stays_in_a_clear_line_and_goes_alone(spot):
    doubts = {"7": {"7": 0.5, "1": 0.3, "?": 0.2}}
    assert text_of(spot(["Platform 7 is closed"], ["aaaaaaaa b cc dddddd"], doubts=doubts)).count(
        "7"
    )
    assert spot(["7"], ["a"], doubts=doubts) == []


def test_a_word_that_is_doubtful_only_in_its_case_stays(spot):
    assert text_of(spot(["So"], ["aa"], doubts={"S": "Ss", "o": "oO"})) == "So"


def test_a_number_is_not_turned_for_being_a_little_unclear(spot):
    doubts = {"6": {"6": 0.78, "8": 0.22}}  # Upside down, the nines are clear.
    assert text_of(spot(["6661"], ["aaaa"], doubts=doubts)) == "6661"


def test_words_turn_their_page_and_its_numbers_with_it(spot):
    rows, marks = ["0669", "latot dnarg"], ["aaaa", "aaaaa bbbbb"]
    assert text_of(spot(rows, marks, is_turned=True)) == "grand total 9660"
    assert "0996" in text_of(spot(rows, marks, is_turned=True, upright=True))


def test_two_ends_of_a_number_are_joined_and_no_digit_is_read_twice(spot):
    assert text_of(spot(["4123456789012345"], ["aaaaa      bbbbb"])) == "4123456789012345"


def test_a_wide_blank_gap_is_a_space_though_none_is_read(spot):
    assert text_of(spot(["12.50___-3.20"], ["aaaaa   bbbbb"])) == "12.50 -3.20"


def test_the_end_of_a_leader_is_no_decimal_point(spot):
    assert text_of(spot(["...25"], ["   aa"])) == "25"
    assert text_of(spot(["  .25"], ["   aa"])) == ".25"


def test_letters_that_look_latin_in_another_script_are_unknown(spot):
    row = "Mo\ufffd\ufffda c \ufffd\ufffd 25 kg"
    assert text_of(spot([row[:10]], ["aaaaa b cc"])) == " ".join("\ufffd" * n for n in (5, 1, 2))
    assert text_of(spot([row], ["aaaaa b cc dd ee"])).endswith("25 kg")
