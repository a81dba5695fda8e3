from dataclasses import replace

import numpy as np
import pytest
import torch
from detectron2.engine import DefaultPredictor
from detectron2.modeling import build_model

from textdet2 import get_config
from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.geometry.polygons import to_shapes
from textdet2.modeling.weights import save_model
from textdet2.stages.settings import Options

MODES = ["r50_pretrain.yaml", "r50_rotated_pretrain.yaml", "r50_axis_aligned_pretrain.yaml"]
DETECTION_LOSSES = {
    *("loss_rpn_cls", "loss_rpn_loc"),
    *("loss_box_cls", "loss_box_reg"),
    *("loss_points", "loss_turn"),
}


def pixels(sample):
    return sample["image"].permute(1, 2, 0).numpy()


def overfit(model, sample, steps):
    optimizer = torch.optim.Adam(model.parameters(), 0.005, (0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.1, steps)
    for _ in range(steps):
        optimizer.zero_grad()
        sum(model([sample]).values()).backward()
        optimizer.step()
        schedule.step()
    return model.eval()


@pytest.mark.parametrize("mode", MODES)
def test_each_proposal_mode_learns_to_detect_and_read_curved_words(
    mode, small_model, make_sample, curved_words
):
    sample = make_sample(curved_words)
    model = small_model(
        mode,
        model__rpn__in_features=["p3"],
        model__anchor_generator__sizes=[[36]],
        model__boundary__points__loss_weight=5.0,
        model__rpn__pre_nms_topk_train=64,
        model__fpn__norm="BN",
        model__roi_box_head__fc_dim=64,
    )
    found = overfit(model, sample, steps=150).pipeline().spot([pixels(sample)], Options())[0]
    found = sorted(found, key=lambda word: -word.score)[:3]

    assert sorted(word.text for word in found) == ["ARCH", "BOWL", "UP7"]
    for word, truth in zip(sorted(found, key=lambda word: word.text), curved_words, strict=True):
        ours, theirs = to_shapes([word.polygon, truth.polygon])
        assert (ours & theirs).area / (ours | theirs).area > 0.7
        assert np.linalg.norm(word.polygon[0] - truth.polygon[0]) < 6  # starts at the top left


@pytest.mark.parametrize("factor", [1.0, 0.0])
def test_the_recognition_loss_reaches_the_predicted_points(factor, small_model, make_sample):
    model = small_model(
        model__boundary__reader__predicted_share=1.0, model__boundary__reader__point_gradient=factor
    )
    # An untrained head predicts the box's default points, which are right for a straight word.
    word = Word(np.array([[20.0, 50], [100, 50], [100, 70], [20, 70]]), "FLAT")
    model([make_sample([word])])["loss_recog"].backward()

    assert model.roi_heads.point_head.predictor.weight.grad.any() == bool(factor)
    assert model.backbone.fpn_output2.weight.grad.any()


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("page", ["empty", "only don't-care", "untranscribed"])
def test_every_parameter_gets_a_finite_gradient_without_words(
    mode, page, small_model, make_sample, curved_words
):
    words = {
        "empty": [],
        "only don't-care": [replace(word, ignore=True) for word in curved_words],
        "untranscribed": [replace(word, text=None) for word in curved_words],
    }[page]
    model = small_model(mode)
    losses = model([make_sample(words)])
    sum(losses.values()).backward()

    assert set(losses) == DETECTION_LOSSES | {"loss_recog"}
    assert all(p.grad is not None and p.grad.isfinite().all() for p in model.parameters())
    assert all(buffer.isfinite().all() for buffer in model.buffers())


@pytest.mark.parametrize("mode", MODES)
def test_losses_stay_float32_under_bfloat16(mode, small_model, make_sample, curved_words):
    model, batch = small_model(mode), [make_sample(curved_words), make_sample([])]
    with torch.autocast("cpu", torch.bfloat16):
        losses = model(batch)
    assert all(loss.dtype == torch.float32 and loss.isfinite() for loss in losses.values())


def test_a_sheet_of_words_trains_only_the_reader(small_model, make_sample, curved_words):
    sheet = {**make_sample(curved_words), "reading_only": True}
    losses = small_model()([make_sample([]), sheet])
    assert losses["loss_recog"] > 1
    assert losses["loss_points"] == losses["loss_rpn_loc"] == 0


@pytest.mark.parametrize("k", [2, 5])
def test_the_number_of_points_is_configurable(k, small_model, make_sample, curved_words):
    sample = make_sample(curved_words, k)
    model = small_model(
        model__boundary__num_points=k, inference__spot_threshold=0.0, inference__text_threshold=0.0
    )
    words = overfit(model, sample, steps=1).pipeline().spot([pixels(sample)], Options())[0]
    assert {word.polygon.shape for word in words} == {(2 * k, 2)}


def test_detection_only_has_no_reader_and_gives_no_text(small_model, make_sample, curved_words):
    sample = make_sample(curved_words)
    model = small_model("r50_det_only_pretrain.yaml", inference__score_threshold=0.0)
    assert set(model([sample])) == DETECTION_LOSSES
    instances = model.eval()([sample])[0]["instances"]
    assert len(instances) and not instances.has("pred_texts")


def test_detecting_keeps_the_words_that_cannot_be_read(small_model, make_sample, curved_words):
    sample = make_sample(curved_words)
    model = small_model(inference__score_threshold=0.0, inference__spot_threshold=0.0)
    overfit(model, sample, steps=1)
    assert model.pipeline().spot([pixels(sample)], Options())[0] == []
    assert {word.text for word in model.pipeline().detect([pixels(sample)], Options())[0]} == {None}


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (64, 40)])
def test_finding_nothing_gives_empty_fields(size, small_model, make_sample):
    model = small_model(model__boundary__min_objectness=0.99)
    overfit(model, make_sample([]), steps=1)
    instances = model([{"image": torch.zeros(3, *size, dtype=torch.uint8)}])[0]["instances"]
    assert len(instances.pred_polygons) == len(instances.pred_texts) == 0


def test_the_long_side_sets_the_scale(small_model, make_sample):
    model = small_model(inference__size=0, model__boundary__long_side=256)
    overfit(model, make_sample([]), steps=1)
    shapes = []
    model.backbone.register_forward_pre_hook(lambda _, x: shapes.append(x[0].shape[2:]))
    model.pipeline().spot([np.zeros((50, 100, 3), np.uint8)], Options())
    model.pipeline().spot([np.zeros((50, 100, 3), np.uint8)], Options(size=32))
    assert shapes == [(128, 256), (32, 64)]


def test_an_untrained_model_refuses_to_predict(small_model, make_sample):
    with pytest.raises(InputError, match="no weights"):
        small_model().eval()([make_sample([])])


def test_a_saved_model_runs_in_the_stock_predictor(
    tmp_path, small_config, make_sample, curved_words
):
    sample = make_sample(curved_words)
    cfg = small_config(MODES[1], inference__spot_threshold=0.0, inference__text_threshold=0.0)
    save_model(overfit(build_model(cfg), sample, steps=1), cfg, tmp_path / "model.safetensors")

    predictor = DefaultPredictor(get_config(tmp_path / "model.safetensors"))
    instances = predictor(pixels(sample)[..., ::-1])["instances"]
    assert type(predictor.model.proposal_generator).__name__ == "BoundaryRRPN"
    assert len(instances.pred_texts) == len(instances.pred_polygons) > 0
