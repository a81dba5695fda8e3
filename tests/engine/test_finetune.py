from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from textdet2 import InputError
from textdet2.config import build_charset
from textdet2.document import Page, Word
from textdet2.engine.finetune import FineTuning, hold_out
from textdet2.geometry.boxes import whole_image
from textdet2.io.formats import Labels

OUTLINE = np.array([[5.0, 5], [50, 5], [50, 25], [5, 25]])


@pytest.fixture
def configure(drawn_pages, tmp_path):
    def make(word, **options):
        pages = [replace(page, words=[word]) for page in drawn_pages]
        labels = Labels(pages, Path(pages[0].image).parent, "jsonl")
        tuning = FineTuning(**{"synthetic": 0, "device": "cpu", **options})
        return tuning.configure(labels, None, tmp_path / "run")

    return make


@pytest.mark.parametrize(
    ("word", "parts", "trained", "metric"),
    [
        (Word(OUTLINE, "a"), (), [True, True, True], "end_to_end/hmean"),
        (Word(OUTLINE, "a"), ["recognizer"], [False, True, False], "end_to_end/hmean"),
        (Word(OUTLINE), (), [True, False, False], "detection/hmean"),
        (Word(whole_image(96, 64), "a"), (), [False, True, False], "recognition/exact"),
    ],
)
def test_the_labels_decide_what_is_trained(configure, word, parts, trained, metric):
    cfg = configure(word, parts=parts)
    assert [cfg.SOLVER[f"{key}_PER_BATCH"] > 0 for key in ("IMS", "WORDS", "BOXES")] == trained
    assert metric == cfg.TEST.BEST_METRIC


def test_a_part_that_the_labels_cannot_teach_is_refused(configure):
    with pytest.raises(
        InputError, match="recognizer cannot be trained: the labels have no transcr"
    ):
        configure(Word(OUTLINE), parts=["recognizer"])


@pytest.mark.parametrize(
    ("text", "new"), [("и\u0306я a", "йя"), ("\u1ebfж\u0301 ӂ\u0300", "\u0300\u0301жӂ")]
)
def test_new_characters_follow_the_known_ones(configure, text, new):
    known = build_charset(configure(Word(OUTLINE))).characters
    assert build_charset(configure(Word(OUTLINE, text))).characters == known + new


@pytest.mark.parametrize(
    ("pages", "words", "held"),
    [(2, 5, 1), (50, 5, 5), (5000, 5, 100), (500, 100, 19), (30_000, 1, 1999)],
)
def test_a_bounded_tenth_is_held_out(pages, words, held):
    labelled = [Page(str(i), words=[Word(OUTLINE)] * words) for i in range(pages)]
    training, validation = hold_out([Page("blank"), *labelled])
    assert (len(training), len(validation)) == (pages + 1 - held, held)
    assert not set(training) & set(validation)
    assert hold_out([training[0], *labelled])[1] == validation


def test_one_labelled_image_is_too_few():
    with pytest.raises(InputError, match="at least two images with words"):
        hold_out([Page("a", words=[Word(OUTLINE)]), Page("b", words=[Word(OUTLINE, ignore=True)])])
