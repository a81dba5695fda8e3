"""Rules on lines that drawn pictures reach only by chance."""

import numpy as np
import pytest

from textdet2.geometry.points import frame_points
from textdet2.stages.direction import RIGHT
from textdet2.stages.lines import Line, link_lines
from textdet2.stages.orient import _better
from textdet2.stages.rectify import Shape
from textdet2.stages.rescore import Reading, Rescorer
from textdet2.stages.settings import Options
from textdet2.stages.words import PlacedWord, ReadLine, believable
from textdet2.text.charset import Charset

IMAGE = np.zeros((1, 1, 3), np.uint8)


def box(x, y, length, height, degrees=0.0):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return frame_points(np.array([(x, y), (length * c, length * s), (-height * s, height * c)]), 7)


def reading(text, legibility):
    return Reading(text, legibility, legibility, None, [])


def read(text, quality, degrees=0):
    line = Line(IMAGE, box(0, 0, 80, 20, degrees)[None], [0], (0, 0))
    return ReadLine(line, None, [reading(text, quality)], [], None)


def test_a_slanted_mark_does_not_bend_a_printed_line():
    words = [box(40, 0, 80, 20), box(100, 0, 16, 14, degrees=25), box(160, 0, 80, 20)]
    words[1][3] += (0, -4)
    shapes = [Shape(word, word, 0, 0, i != 1) for i, word in enumerate(words)]
    (line,) = link_lines(IMAGE, shapes, 2.5, 0)
    assert len(line.band) == 4


def row(*sizes, gap=10):
    """Lines from words of these lengths and heights, which stand on one baseline."""
    shapes, x = [], 0
    for length, height in sizes:
        word = box(x + length / 2, 50 - height / 2, length, height)
        shapes.append(Shape(word, word, 0, 0, True))
        x += length + gap
    return link_lines(IMAGE, shapes, 2.5, 0.7)


@pytest.mark.parametrize(
    ("sizes", "members"),
    [
        ([(60, 16), (30, 13), (12, 8), (70, 18)], [[0, 1, 2, 3]]),
        ([(90, 16), (80, 32), (90, 16)], [[0], [1], [2]]),
        ([(200, 40), (24, 20)], [[0], [1]]),  # a unit
    ],
)
def test_a_row_is_cut_where_its_type_changes_size(sizes, members):
    assert [line.members for line in row(*sizes)] == members


def test_the_gap_at_a_cut_is_still_read():
    first, second = row((90, 16), (80, 30), gap=40)
    assert first.extent[1] - 90 - second.extent[0] >= 40


@pytest.mark.parametrize(("turned", "wins"), [("UNLESS", True), ("SO", False)])
def test_a_clear_word_beats_an_unreadable_one_even_upside_down(turned, wins):
    first, rival = read("\ufffd" * 12, 0.9), read(turned, 0.95, degrees=180)
    assert (_better(first, rival, -6, RIGHT) is rival) == wins


def test_stacked_letters_read_downwards_in_a_doubt():
    assert _better(read("ON", 0.88, 90), read("NO", 0.95, -90), 0, RIGHT).text == "ON"


@pytest.mark.parametrize(("text", "is_kept"), [("ış\ufffdğı", True), ("\ufffd\ufffdo", False)])
def test_one_odd_letter_does_not_cost_a_word(text, is_kept):
    assert bool(believable([PlacedWord(reading(text, 0.8), None, [0])], 0.8, 0.7)) == is_kept


def test_a_lone_dash_is_legible_whatever_its_length():
    lattice = np.array([[1, 0, 0], [0.3, 0.36, 0.34], [1, 0, 0]], np.float32)
    assert Rescorer(Charset("-—"), 0, Options())(lattice).legibility == pytest.approx(0.7)
