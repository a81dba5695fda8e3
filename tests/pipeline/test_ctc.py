import numpy as np
import pytest

from textdet2.model_zoo.language import load_word_prior
from textdet2.pipeline.ctc import CTCDecoder
from textdet2.text.allow import Restriction
from textdet2.text.charset import Charset

CHARSET = Charset.load("ascii")


def decode(*columns, **options):
    return decoding(*columns, **options).reading


def decoding(*columns, allow=None, prior=None):
    """Each column is one sure character, "-" for a blank, or two that are nearly tied."""
    probs = np.full((1, len(columns), CHARSET.size), 1e-9)
    for row, column in zip(probs[0], columns, strict=True):
        row[[0 if c == "-" else CHARSET.encode(c)[0] for c in column]] = (
            [0.6, 0.4] if len(column) == 2 else 1
        )
    return CTCDecoder(CHARSET, Restriction(CHARSET, allow), prior, 0.5)(np.log(probs))[0]


def test_merges_repeats_and_drops_blanks_and_outer_spaces():
    reading = decode(*" -aa-ab b ")
    assert reading.text == "aab b"
    assert reading.score == pytest.approx(1)
    assert reading.char_probs.probs.shape == (5, 95)


def test_nothing_read_scores_zero():
    assert decode(*"---")[:2] == ("", 0)


def test_allow_picks_the_best_allowed():
    assert decode("O0", "l1", allow="0123456789").text == "01"


@pytest.mark.parametrize(("text", "read", "score"), [("$1.5O", "150", 1), ("SOLD", "0", 0.25)])
def test_allow_lowers_the_score_of_other_kinds_of_word(text, read, score):
    reading = decode(*(column for c in text for column in (c, "-")), allow="0123456789")
    assert reading[:2] == (read, pytest.approx(score, abs=1e-3))


def test_allow_folds_case():
    assert decode(*"Exit", allow="EXIT")[:2] == ("EXIT", pytest.approx(1))


def test_one_word_keeps_to_one_script():
    charset = Charset("AДМА")  # the first is Latin
    ((reading, *_),) = CTCDecoder(charset, Restriction(charset, None))(
        20 * np.eye(5)[None, [2, 1, 3]]
    )
    assert reading.text == "ДАМ"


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


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        ([*"mar", "hk", *"et"], "market"),
        ([*"ho", "u", "-s", "e"], "house"),
        ([*"XQZJ"], "XQZJ"),
        ([*"40", "83"], "408"),
        (["0O", "1l"], "01"),
        ([*"12", "B-"], "12B"),
        ([*"q", "vu", *"ick A4"], "quick A4"),
    ],
)
def test_spelling_settles_only_doubts(columns, text):
    reading = decode(*columns, prior=load_word_prior())
    assert (reading.text, len(reading.char_probs.probs)) == (text, len(text))


def test_a_text_counts_all_its_alignments():
    probs = np.zeros((1, 2, CHARSET.size))
    probs[0, :, 0], probs[0, :, CHARSET.encode("x")[0]] = 0.6, 0.4
    (found,) = CTCDecoder(CHARSET, Restriction(CHARSET, None))(np.log(probs + 1e-12))
    assert (found.reading.text, found.merit) == ("x", pytest.approx(np.log(0.64)))


def test_only_inner_spaces_are_placed():
    assert decoding(*" ab -c  ").spaces == [3.5 / 8]
