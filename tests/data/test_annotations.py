from collections import Counter

import numpy as np
import pytest
import shapely

from textdet2.data.annotations import prepare_annotations, repair_words
from textdet2.document import Word

SIZE = (100, 200)
BOX = np.array([[20.0, 20], [100, 20], [100, 40], [20, 40]])


@pytest.mark.parametrize(
    ("polygon", "fault"),
    [
        ([[5, 5]], "skipped: no area"),
        ([[5, 5], [10, 10], [20, 20], [30, 30]], "skipped: no area"),
        ([[5, 5], [np.nan, 5], [9, 9]], "skipped: no area"),
        (BOX + 500, "skipped: off the image"),
        (BOX - 100, "skipped: off the image"),
    ],
)
def test_unusable_outlines_are_skipped_and_counted(polygon, fault):
    faults = Counter()
    assert repair_words([Word(np.array(polygon), "a")], SIZE, faults) == []
    assert +faults == {fault: 1}


def test_a_bow_tie_becomes_its_box_and_keeps_its_start():
    faults = Counter()
    (word,) = repair_words([Word(BOX[[0, 1, 3, 2]], "a")], SIZE, faults)
    np.testing.assert_array_equal(word.polygon, BOX)
    assert +faults == {"repaired: outline crosses itself": 1}


def test_a_small_loop_is_dropped_without_filling_a_curve():
    arch = [[0, 0], [100, 0], [100, 60], [80, 60], [80, 20], [20, 20], [20, 60], [-1, 60], [0, 61]]
    (word,) = repair_words([Word(np.array(arch, float) + 5)], SIZE, Counter())
    assert shapely.polygons(word.polygon).area == pytest.approx(3600, rel=0.02)


def test_random_outlines_come_out_simple():
    rng = np.random.default_rng(0)
    words = [Word(rng.integers(0, 30, (rng.integers(1, 9), 2)).astype(float)) for _ in range(300)]
    repaired = repair_words(words, SIZE, Counter())
    assert len(repaired) > 150
    assert all(shapely.polygons(word.polygon).is_valid for word in repaired)


def test_a_tiny_word_is_dont_care():
    labels = prepare_annotations([Word(np.array([[0, 0], [2, 0], [2, 2], [0, 2]]), "a")], SIZE, 7)
    assert (len(labels), len(labels.ignored), labels.points.shape) == (0, 1, (0, 14, 2))


def test_mirroring_loses_text_and_direction_but_keeps_the_top_on_top():
    labels = prepare_annotations([Word(BOX, "word")], SIZE, 7)
    mirrored = labels.transform(np.array([[-1.0, 0, 120], [0, 1, 0]]))
    np.testing.assert_allclose(mirrored.points, labels.points)
    assert (labels.texts, labels.ordered.tolist()) == (["word"], [True])
    assert (mirrored.texts, mirrored.ordered.tolist()) == ([None], [False])


@pytest.mark.parametrize(
    ("width", "texts", "ignored"), [(100, ["word"], 0), (80, [None], 0), (30, [], 1), (10, [], 0)]
)
def test_a_cut_word_loses_first_its_text_then_its_place(width, texts, ignored):
    labels = prepare_annotations([Word(BOX, "word")], SIZE, 7).crop((100, width), 0.5, 4)
    assert (labels.texts, len(labels.ignored)) == (texts, ignored)
    assert all(np.array_equal(polygon, BOX) for polygon in labels.polygons + labels.ignored)
