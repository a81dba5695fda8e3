from dataclasses import replace

import numpy as np
import pytest
import torch
from detectron2.modeling.matcher import Matcher
from detectron2.structures import Boxes, RotatedBoxes, pairwise_iou_rotated

from textdet2.document import Word
from textdet2.modeling.boundary.frames import boxes_to_frames, frames_to_rotated
from textdet2.modeling.boundary.targets import Targets

CPU = torch.device("cpu")
MODES = ["r50_pretrain.yaml", "r50_rotated_pretrain.yaml"]


def rectangle(left, top, right, bottom, **fields):
    corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
    return Word(np.array(corners, float), **fields)


def test_a_tall_letters_frame_runs_along_its_reading_direction(make_sample):
    targets = Targets.from_sample(make_sample([rectangle(20, 20, 30, 80, text="I")]), CPU)
    expected = torch.tensor([[25.0, 50], [10, 0], [0, 60]])
    torch.testing.assert_close(targets.words.gt_frames[0].abs(), expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize("start", range(0, 14, 3))
@pytest.mark.parametrize("winding", [1, -1])
def test_targets_do_not_depend_on_a_polygons_start_or_winding(
    start, winding, make_sample, curved_words
):
    arch = curved_words[0]
    shuffled = replace(arch, polygon=np.roll(arch.polygon[::winding], start, axis=0))
    clean, other = (Targets.from_sample(make_sample([w]), CPU).words for w in (arch, shuffled))
    same, reversed_ = other.gt_points, other.gt_points.flip(1)
    assert min((points - clean.gt_points).abs().max() for points in (same, reversed_)) < 0.01


def test_words_off_the_image_are_dropped(make_sample, curved_words):
    sample = make_sample(curved_words)
    sample["instances"].gt_boxes.tensor[1] += 500
    assert list(Targets.from_sample(sample, CPU).words.gt_texts) == ["ARCH", "UP7"]


@pytest.mark.parametrize("rotated", [False, True])
def test_boxes_mostly_on_dont_care_text_are_neither_text_nor_background(rotated, make_sample):
    words = [rectangle(10, 10, 60, 30, text="A"), rectangle(0, 0, 128, 64, ignore=True)]
    boxes = Boxes(torch.tensor([[10.0, 10, 60, 30], [70, 30, 120, 70], [70, 55, 120, 100]]))
    if rotated:
        boxes = frames_to_rotated(boxes_to_frames(boxes))
    _, labels = Targets.from_sample(make_sample(words), CPU).match(boxes, Matcher([0.5], [0, 1]))
    assert labels.tolist() == [1, -1, 0]


def test_a_word_that_touches_no_anchor_does_not_make_all_of_them_positive(make_sample):
    targets = Targets.from_sample(make_sample([rectangle(100, 100, 120, 110)]), CPU)
    anchors = Boxes(torch.tensor([[x, 0.0, x + 9, 9] for x in range(50)]))
    _, labels = targets.match(anchors, Matcher([0.3, 0.7], [0, -1, 1], True))
    assert not (labels == 1).any()


@pytest.mark.parametrize("mode", MODES)
def test_neither_stage_samples_dont_care_text(mode, small_model, make_sample):
    model = small_model(mode)
    sample = make_sample([rectangle(-900, -900, 900, 900, ignore=True)])
    losses = model([sample])
    assert losses["loss_rpn_cls"] == losses["loss_box_cls"] == 0
    assert model([make_sample([])])["loss_box_cls"] > 0


def test_rotated_matches_are_those_of_the_full_iou_matrix(make_sample, curved_words):
    targets = Targets.from_sample(make_sample(curved_words), CPU)
    boxes = RotatedBoxes(torch.rand(2000, 5) * torch.tensor([128, 128, 90, 40, 180]) + 1)
    matcher = Matcher([0.2, 0.4], [0, -1, 1], True)
    expected = matcher(pairwise_iou_rotated(targets.boxes_like(boxes), boxes))
    torch.testing.assert_close(targets.match(boxes, matcher), expected)
