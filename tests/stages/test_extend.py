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
