import json
from dataclasses import replace

import numpy as np
import pytest
from detectron2.config import get_cfg

from textdet2.config import add_textdet2_config
from textdet2.data.catalog import page_to_record, register_pages
from textdet2.document import Page, Word
from textdet2.engine.evaluator import TextEvaluator, build_coco_evaluator, build_evaluators
from textdet2.errors import InputError
from textdet2.modeling.postprocess import words_to_instances

SIZE = (200, 400)
PERFECT = {"precision": 100, "recall": 100, "hmean": 100}


def word(index, text="word", width=16, **fields):
    corners = np.array([[0, 0], [width, 0], [width, 8], [0, 8.0]])
    polygon = np.add(corners, (20 * (index % 20), 10 * (index // 20)))
    return Word(polygon, text, score=0.9, text_score=0.9, **fields)


def register(*truths, **metadata):
    pages = [Page(f"{i}.jpg", *SIZE[::-1], list(words)) for i, words in enumerate(truths)]
    register_pages("scored", pages, **metadata)


def feed(evaluator, *predictions, reads=True, first=0):
    evaluator.reset()
    for i, words in enumerate(predictions, first):
        output = {"instances": words_to_instances(words, SIZE, SIZE, reads)}
        evaluator.process([page_to_record(Page(f"{i}.jpg"), i)], [output])
    return evaluator


def config(*overrides):
    cfg = get_cfg()
    add_textdet2_config(cfg)
    cfg.merge_from_list(list(overrides))
    return cfg


def test_text_is_scored_when_both_sides_have_it():
    found = [word(0), word(1, "wrong")]
    register([word(0), word(1), word(2, None, ignore=True)], [])
    results = feed(TextEvaluator("scored"), [*found, word(2)], []).evaluate()
    assert results == {"detection": PERFECT, "end_to_end": dict.fromkeys(PERFECT, 50)}
    assert feed(TextEvaluator("scored"), found, reads=False).evaluate() == {"detection": PERFECT}
    register([word(0, None), word(1, None)])
    assert feed(TextEvaluator("scored"), found).evaluate() == {"detection": PERFECT}


def test_the_protocol_comes_from_the_argument_then_the_metadata():
    register([word(0)], protocol="totaltext-deteval")
    short = [word(0, width=10)]
    assert feed(TextEvaluator("scored"), short).evaluate()["detection"]["hmean"] == 0
    assert feed(TextEvaluator("scored", "iou"), short).evaluate()["detection"] == PERFECT
    with pytest.raises(InputError, match="for detection"):
        TextEvaluator("scored", "end-to-end")


def test_config_chooses_thresholds_spotting_and_lexicon():
    register([word(0), word(1, "to")])
    cfg = config(
        *("TEST.TEXT.IOU_THRESHOLDS", (0.7,)),
        *("TEST.TEXT.SPOTTING", "word-spotting"),
        *("TEST.TEXT.LEXICON", "full"),
    )
    results = feed(build_evaluators(cfg, "scored"), [word(0, "w0rd", width=10)]).evaluate()
    recalls = {task: scores["recall"] for task, scores in results.items()}
    assert recalls == {"detection": 50, "detection_iou70": 0, "word_spotting": 100}


def test_crops_give_word_accuracy():
    register(*([word(0, "Hi!")] for _ in range(4)), crops=True)
    evaluator = feed(TextEvaluator("scored"), [word(0, "Hi!")], [word(0, "hi")], [word(0)], [])
    assert evaluator.evaluate() == {"recognition": {"accuracy": 50, "exact": 25}}


def test_processes_pool_their_counts_even_if_one_has_no_images(monkeypatch):
    register([word(0)], [word(0), word(1), word(2)])
    sent = []
    monkeypatch.setattr("detectron2.utils.comm.gather", lambda data: sent.append(data) or [])
    assert feed(TextEvaluator("scored"), [word(0)]).evaluate() == {}
    assert feed(TextEvaluator("scored"), [], first=1).evaluate() == {}
    monkeypatch.setattr("detectron2.utils.comm.gather", lambda data: [data, *sent])
    results = feed(TextEvaluator("scored")).evaluate()
    assert results["end_to_end"] == {"precision": 100, "recall": 25, "hmean": 40}


def test_coco_gives_box_and_mask_ap_above_a_hundred_words(tmp_path):
    words = [word(i) for i in range(399)]
    register([*words, replace(word(399), ignore=True)])
    evaluator = build_evaluators(config("TEST.COCO_AP", True), "scored", tmp_path)
    results = feed(evaluator, [word(399), *words]).evaluate()
    assert [results[task]["AP"] for task in ("bbox", "segm")] == pytest.approx([100, 100])
    assert results["detection"] == PERFECT


def test_coco_does_not_reuse_old_labels(tmp_path):
    for count in (1, 2):
        register([word(i) for i in range(count)])
        build_coco_evaluator("scored", tmp_path)
    assert len(json.loads((tmp_path / "scored_coco_format.json").read_text())["annotations"]) == 2
