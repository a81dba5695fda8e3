import numpy as np
import pytest

from textdet2.geometry.points import frame_points
from textdet2.pipeline.ctc import Reading
from textdet2.pipeline.reading import ReadWord
from textdet2.pipeline.split import cut_at_spaces
from textdet2.text.charset import CharProbs

POINTS = frame_points(np.array([[100.0, 10], [200, 0], [0, 20]]), 7)


def cut(text, *spaces):
    """The reader is less sure of each character than of the one before."""
    alphabet = "".join(set(text))
    probs = np.eye(len(alphabet))[[*map(alphabet.index, text)]]
    probs *= 1 - 0.01 * np.arange(len(text))[:, None]
    reading = Reading(text, 1.0, CharProbs(alphabet, probs))
    return cut_at_spaces(ReadWord(POINTS, reading, np.array(spaces)))


def test_pieces_end_just_short_of_each_space_and_have_their_own_scores():
    pieces = cut("ONE OF THEM", 0.3, 0.55)
    spans = [piece.points[[0, 6], 0] for piece in pieces]
    np.testing.assert_allclose(spans, [[0, 58], [62, 108], [112, 200]], atol=1e-3)
    assert [piece.reading.score for piece in pieces] == pytest.approx([0.99, 0.955, 0.915])


@pytest.mark.parametrize(
    ("text", "spaces", "words"),
    [
        ("ONE", [], ["ONE"]),
        ("O P E N", [0.25, 0.5, 0.75], ["OPEN"]),
        ("1 2 3", [0.3, 0.6], ["1", "2", "3"]),
        ("x ONE", [-0.02], ["x", "ONE"]),
        ("to  go", [0.4, 0.5], ["to", "go"]),
    ],
)
def test_no_character_is_lost(text, spaces, words):
    pieces = cut(text, *spaces)
    assert [piece.reading.text for piece in pieces] == words
    assert all(piece.points[6, 0] > piece.points[0, 0] for piece in pieces)
