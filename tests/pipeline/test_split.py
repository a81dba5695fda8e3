import numpy as np
import pytest

from textdet2.geometry.points import frame_points
from textdet2.pipeline.ctc import Reading
from textdet2.pipeline.reading import ReadWord
from textdet2.pipeline.split import cut_at_spaces

POINTS = frame_points(np.array([[100.0, 10], [200, 0], [0, 20]]), 7)


def cut(text, *spaces):
    return cut_at_spaces(ReadWord(POINTS, Reading(text, 1.0, None), np.array(spaces)))


def test_pieces_end_just_short_of_each_space():
    spans = [piece[[0, 6], 0] for piece in cut("ONE OF THEM", 0.3, 0.55)]
    np.testing.assert_allclose(spans, [[0, 58], [62, 108], [112, 200]], atol=1e-3)


@pytest.mark.parametrize(
    ("text", "spaces"), [("ONE", []), ("O P E N", [0.25, 0.5, 0.75]), ("x ONE", [-0.02])]
)
def test_one_word_stays_whole(text, spaces):
    assert cut(text, *spaces) == []
