import numpy as np
import pytest

from textdet2.text.charset import Charset
from textdet2.text.ctc import decode_greedy

CHARSET = Charset.load("ascii")


def decode(*columns, allow=None):
    """Each column is one sure character, "-" for a blank, or two that are nearly tied."""
    probs = np.full((1, len(columns), CHARSET.size), 1e-9)
    for row, column in zip(probs[0], columns, strict=True):
        row[[0] if column == "-" else CHARSET.encode(column)] = (
            [0.6, 0.4] if len(column) == 2 else 1
        )
    return decode_greedy(np.log(probs), CHARSET, CHARSET.mask(allow))[0]


def test_merges_repeats_and_drops_blanks_and_outer_spaces():
    reading = decode(*" -aa-ab b ")
    assert reading.text == "aab b"
    assert reading.score == pytest.approx(1)
    assert reading.char_probs.probs.shape == (5, 95)


def test_nothing_read_scores_zero():
    assert decode(*"---")[:2] == ("", 0)


def test_allow_picks_the_best_allowed():
    assert decode("O0", "l1", allow="0123456789").text == "01"


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        (["n", "o", "Ww"], "now"),
        (["T", "oO", "P"], "TOP"),
        (["2", "O0", "1", "9"], "2019"),
        (["Ss", "u", "n"], "Sun"),
        ([*"iPhone"], "iPhone"),
        ([*"B2B"], "B2B"),
    ],
)
def test_look_alikes_follow_their_neighbours(columns, text):
    assert decode(*columns).text == text
