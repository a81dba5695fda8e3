"""Each rule of the official scripts, on boxes whose overlaps can be worked out by hand."""

import numpy as np
import pytest

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.metrics import PROTOCOLS, Scorer, Tally, evaluate
from textdet2.text.charset import CharProbs
from textdet2.text.lexicon import Lexicon


def box(left, right, text=None, *, bottom=10, **fields):
    corners = [[left, 0], [right, 0], [right, bottom], [left, bottom]]
    return Word(np.array(corners, float), text, **fields)


def count(name, truths, detections, **options):
    tally = Scorer(name, **options).count(Page("a", words=truths), Page("a", words=detections))
    return tally.truths, tally.detections, round(tally.recalled, 6), round(tally.correct, 6)


@pytest.mark.parametrize("name", PROTOCOLS[:-1])
def test_truth_scores_one_against_itself_in_any_order_and_winding(name):
    rng = np.random.default_rng(0)
    words = [box(50 * i, 50 * i + rng.uniform(9, 40), "word") for i in range(300)]
    found = [Word(w.polygon[::-1], w.text) for w in rng.permutation(words)]
    assert count(name, words, found) == (300, 300, 300, 300)


@pytest.mark.parametrize("name", PROTOCOLS[:-1])
def test_empty_sides_and_degenerate_polygons(name):
    shapes = [
        [[1, 1]],
        [[1, 1], [5, 5]],
        [[0, 0], [3, 3], [6, 6]],
        [[0, 0], [9, 9], [9, 0], [0, 9]],
    ]
    odd = [Word(np.array(shape, float), "word") for shape in shapes]
    assert count(name, [], []) == (0, 0, 0, 0)
    assert count(name, odd, []) == (4, 0, 0, 0)
    assert count(name, [], odd) == (0, 4, 0, 0)
    assert count(name, odd, odd)[:2] == (4, 4)


def test_counts_are_pooled_and_a_missing_image_is_missed():
    truths = [
        Page("a", words=[box(0, 10)]),
        Page("b", words=[box(0, 10), box(20, 30), box(40, 50)]),
    ]
    scores = evaluate(truths, truths[:1]).scores()
    assert scores == {"precision": 1, "recall": 0.25, "hmean": 0.4}
    assert Tally().hmean == 0


def test_iou_must_exceed_the_threshold_but_td500_may_equal_it():
    truths, half = [box(0, 100)], [box(0, 50)]
    assert count("iou", truths, half) == (1, 1, 0, 0)
    assert count("iou", truths, half, iou=0.4) == count("td500", truths, half) == (1, 1, 1, 1)


def test_iou_takes_the_first_fit_and_not_the_best():
    truths, detections = [box(0, 100), box(40, 140)], [box(25, 125), box(0, 100)]
    assert count("iou", truths, detections) == (2, 2, 1, 1)
    assert count("iou", truths, detections[::-1]) == (2, 2, 2, 2)


def test_one_dont_care_region_must_cover_over_half_a_detection():
    word, detections = box(0, 100), [box(0, 100)]
    assert count("iou", [word, box(0, 51, ignore=True)], detections) == (1, 0, 0, 0)
    halves = [box(0, 50, ignore=True), box(50, 100, ignore=True)]
    assert count("iou", [word, *halves], detections) == (1, 1, 1, 1)


def test_td500_credits_a_difficult_hit_and_forgives_a_miss():
    truths = [box(0, 10, ignore=True), box(20, 30, ignore=True), box(40, 50)]
    assert count("td500", truths, [box(0, 10), box(0, 10)]) == (2, 2, 1, 1)


def test_boxes_make_both_sides_upright():
    rising = [Word(np.array([[0, 90], [100, 0], [100, 10], [0, 100.0]]))]
    falling = [Word(rising[0].polygon * [-1, 1] + [100, 0])]
    assert count("iou", rising, falling)[2] == 0
    assert count("iou", rising, falling, boxes=True)[2] == 1


def test_quads_reduce_a_detection_to_its_rectangle():
    notched = [Word(np.array([[0, 0], [100, 0], [100, 10], [50, 1], [1, 1], [0, 10.0]]))]
    assert count("iou", [box(0, 100)], notched)[2] == 0
    assert count("iou", [box(0, 100)], notched, quads=True)[2] == 1


@pytest.mark.parametrize(
    ("name", "merge"), [("totaltext-deteval", (1.6, 0.8)), ("icdar2013-deteval", (2, 1))]
)
def test_deteval_splits_and_merges(name, merge):
    whole, parts = [box(0, 100)], [box(0, 48), box(52, 100)]
    assert count(name, whole, parts) == (1, 2, 0.8, 1.6)
    assert count(name, parts, whole) == (2, 1, *merge)
    assert count(name, whole, [box(0, 30), box(70, 100)]) == (1, 2, 0, 0)


def test_totaltext_rounds_before_its_strict_comparison():
    assert count("totaltext-deteval", [box(0, 1000)], [box(0, 704)])[2] == 0
    assert count("totaltext-deteval", [box(0, 1000)], [box(0, 706)])[2] == 1
    stricter = {"area_thresholds": (0.8, 0.4)}
    assert count("totaltext-deteval", [box(0, 1000)], [box(0, 706)], **stricter)[2] == 0


def test_totaltext_merges_by_the_precision_threshold():
    assert count("totaltext-deteval", [box(0, 100), box(100, 200)], [box(35, 165)])[2] == 1.6


def test_icdar2013_counts_the_last_pixel_and_includes_its_thresholds():
    assert count("icdar2013-deteval", [box(0, 9)], [box(0, 7)])[2] == 1
    assert count("icdar2013-deteval", [box(0, 9)], [box(0, 6)])[2] == 0
    assert count("icdar2013-deteval", [box(0, 40, ignore=True)], [box(0, 99)])[1] == 0
    assert count("icdar2013-deteval", [box(0, 39, ignore=True)], [box(0, 99)])[1] == 1


def test_icdar2013_gives_a_group_of_one_full_credit():
    assert count("icdar2013-deteval", [box(0, 99)], [box(0, 99), box(95, 200)]) == (1, 2, 1, 1)


@pytest.mark.parametrize(
    ("truth", "read", "options", "right"),
    [
        ("Café", "CAFE\u0301", {}, True),
        ("Café", "CAFÉ", {"case_sensitive": True}, False),
        ("(a)", "a", {}, True),
        ("(a)", "(a", {}, True),
        ("a!!", "a", {}, False),
        ("a", "a!", {}, False),
        ("TOMS", "Tom's!", {"ignore_punctuation": True}, True),
        ("कि", "क", {"ignore_punctuation": True}, False),
        ("!", None, {}, False),
    ],
)
def test_end_to_end_compares_text(truth, read, options, right):
    assert count("end-to-end", [box(0, 9, truth)], [box(0, 9, read)], **options)[2] == right


def test_a_wrong_reading_uses_up_the_truth():
    assert count("end-to-end", [box(0, 9, "a")], [box(0, 9, "b"), box(0, 9, "a")]) == (1, 2, 0, 0)


@pytest.mark.parametrize("truth", ["Tom's", "-Tom-", '"Tom!"'])
def test_word_spotting_asks_for_the_bare_word(truth):
    assert count("word-spotting", [box(0, 9, truth)], [box(0, 9, "TOM")]) == (1, 1, 1, 1)
    assert count("word-spotting", [box(0, 9, truth)], [box(0, 9, truth)]) == (1, 1, 0, 0)


@pytest.mark.parametrize("truth", ["to", "B52s", "a.b.c", "two words", "a×b", None])
def test_word_spotting_sets_other_words_aside(truth):
    assert count("word-spotting", [box(0, 9, truth)], [box(0, 9, "x")]) == (0, 0, 0, 0)


def test_a_lexicon_corrects_near_readings_and_drops_far_ones():
    truths, found = [box(0, 9, "Tom's")], [box(0, 9, "TONS"), box(20, 29, "xyz")]
    options = {"lexicon": lambda page: Lexicon([("TOMS", "TOM'S")])}
    assert count("end-to-end", truths, found, **options) == (1, 1, 1, 1)
    assert count("end-to-end", truths, found, **options, max_distance=np.inf) == (1, 2, 1, 1)


def test_probabilities_steer_the_lexicon_unless_turned_off():
    probs = CharProbs("abc!", np.array([[0, 0, 0, 1], [0, 0.4, 0.6, 0]]))
    truths, found = [box(0, 9, "b")], [box(0, 9, "!c", char_probs=probs)]
    options = {"lexicon": lambda page: Lexicon("ab"), "ignore_punctuation": True}
    assert count("end-to-end", truths, found, **options)[2] == 1
    assert count("end-to-end", truths, found, **options, weighted=False)[2] == 0


def test_recognition_counts_each_crop_once():
    assert count("recognition", [box(0, 9, "Hi")], [box(50, 59, "HI")]) == (1, 1, 1, 1)
    assert count("recognition", [box(0, 9, "Hi")], []) == (1, 1, 0, 0)
    with pytest.raises(InputError, match="one word an image"):
        count("recognition", [box(0, 9, "a"), box(0, 9, "b")], [])


@pytest.mark.parametrize(
    "options",
    [
        {"name": "deteval"},
        {"iou": 50},
        {"area_thresholds": (0.8, 0.4)},
        {"name": "totaltext-deteval", "iou": 0.7},
        {"ignore_punctuation": True},
    ],
)
def test_options_that_would_have_no_effect_are_refused(options):
    with pytest.raises(InputError):
        Scorer(**options)
