import numpy as np
import pytest

from textdet2.geometry.boxes import image_frame
from textdet2.geometry.points import frame_points
from textdet2.stages.extend import extend_lines
from textdet2.stages.lines import Line
from textdet2.stages.rescore import Rescorer
from textdet2.stages.settings import Options
from textdet2.stages.words import read_words


@pytest.mark.parametrize(
    ("text", "ink", "is_read_again"),
    [
        ("MAX LEN", np.s_[42:44, 88:112], True),
        ("MAX LEN", np.s_[42:44, :], False),  # a rule
        ("MAX LEN", np.s_[:0], False),
        ("may len", np.s_[42:44, 88:112], False),  # The y has taken the band that low already.
    ],
)
def test_ink_below_a_space_is_looked_at(charset, lattice, text, ink, is_read_again):
    image, words = np.full((60, 200, 3), 255, np.uint8), frame_points(image_frame(40, 200), 7)[None]
    image[ink] = 0
    line, columns = Line(image, words, [0], (0, 0)), [c for letter in text for c in f"_{letter}_"]
    read = read_words(line, lattice(*columns), Rescorer(charset, 0, Options()))
    (result,) = extend_lines([read], words)
    assert result.region()[:, 1].max() > 45 if is_read_again else result is read


@pytest.mark.parametrize("has_leader", [False, True])
def test_a_leading_point_is_doubted_only_after_more_ink(charset, lattice, has_leader):
    image = np.full((40, 400, 3), 255, np.uint8)
    words = frame_points(np.array([[300.0, 20], [60, 0], [0, 20]]), 7)[None]
    image[26:30, 256:260] = 0 if has_leader else 255
    line = Line(image, words, [0], (0.7, 0.7))
    read = read_words(line, lattice(*"__._2_5___"), Rescorer(charset, 0, Options()))
    assert (extend_lines([read], words)[0] is not read) == has_leader


def test_a_line_that_keeps_running_on_grows_faster(charset, lattice):
    image, words = np.full((20, 900, 3), 255, np.uint8), frame_points(image_frame(20, 60), 7)[None]
    read = read_words(
        Line(image, words, [0], (0, 5)), lattice(*"_7" * 12), Rescorer(charset, 0, Options())
    )
    assert extend_lines([read], words)[0].margins == (0, 10)


@pytest.mark.parametrize(("height", "count"), [(22, 1), (40, 2)])
def test_a_line_runs_on_into_the_next_unless_that_is_much_taller(charset, lattice, height, count):
    image, rescorer = np.full((60, 300, 3), 255, np.uint8), Rescorer(charset, 0, Options())
    frames = [[(50.0, 30), (60, 0), (0, 20)], [(140, 30), (60, 0), (0, height)]]
    words = np.stack([frame_points(np.array(frame), 7) for frame in frames])
    lines = [Line(image, word[None], [i], (0, 0.7)) for i, word in enumerate(words)]
    reads = [read_words(line, lattice(*"_7" * 12), rescorer) for line in lines]
    assert len(extend_lines(reads, words)) == count
