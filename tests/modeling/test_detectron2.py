"""The stock Detectron2 classes, on our models."""

import cv2
import numpy as np
import pytest
import torch
from detectron2.config import get_cfg
from detectron2.data import MetadataCatalog
from detectron2.engine import DefaultPredictor
from detectron2.modeling import build_model
from detectron2.utils.video_visualizer import VideoVisualizer
from detectron2.utils.visualizer import ColorMode, Visualizer

from textdet2 import InputError, Reader, add_textdet2_config, get_config
from textdet2.stages.settings import Options

FIELDS = {"pred_boxes", "scores", "pred_classes", "pred_masks", "pred_polygons"}
TEXT_FIELDS = {"pred_texts", "text_scores", "char_probs"}


@pytest.fixture(scope="module")
def predictor():
    return DefaultPredictor(get_config("spotter-mobile"))


@pytest.fixture(scope="module")
def bgr(demo_photo):
    return cv2.imread(str(demo_photo))


def test_predictor_and_reader_agree(predictor, reader, bgr, demo_photo):
    in_torch = DefaultPredictor(get_config("spotter-mobile", ["MODEL.RUNTIME", "torch"]))
    for one, other, pixels in (
        (predictor, reader, 1e-3),
        (
            in_torch,
            reader,
            6,
        ),  # Integers can move the outline of a large word by a map cell or two.
        (in_torch, Reader(runtime="torch"), 1e-3),
        (in_torch, Reader(runtime="openvino-fp32"), 0.01),
    ):
        instances, words = one(bgr)["instances"], other(demo_photo).words
        assert list(instances.pred_texts) == [word.text for word in words]
        np.testing.assert_allclose(
            list(instances.pred_polygons), [w.polygon for w in words], atol=pixels
        )


def test_half_precision_reads_the_same(predictor, print_text):
    (words,) = predictor.model.pipeline(half=True).spot(
        [np.array(print_text("Exit", 20))], Options()
    )
    assert [word.text for word in words] == ["Exit"]


def test_an_empty_result_has_every_field(predictor):
    instances = predictor(np.zeros((1, 5000, 3), np.uint8))["instances"]
    assert len(instances) == 0
    assert set(instances.get_fields()) == FIELDS | TEXT_FIELDS


@pytest.mark.parametrize("mode", [ColorMode.IMAGE, ColorMode.IMAGE_BW])
def test_visualizer_draws_the_masks(predictor, bgr, mode):
    instances = predictor(bgr)["instances"].to("cpu")
    grey = np.full_like(bgr, 100)  # The masks' colours are random, but never this one.
    drawn = Visualizer(grey, instance_mode=mode).draw_instance_predictions(instances).get_image()
    assert (drawn != 100).any(2)[instances.pred_masks.any(0)].mean() > 0.9


def test_the_video_visualizer_draws_them_too(predictor, bgr):
    instances = predictor(bgr)["instances"]
    ground = np.full_like(bgr, (200, 40, 120))  # Its random colours include white, but not this.
    visualizer = VideoVisualizer(MetadataCatalog.get("totaltext_test"))
    for _ in range(2):
        drawn = visualizer.draw_instance_predictions(ground, instances).get_image()
    assert (drawn != ground).any(2)[instances.pred_masks.any(0)].mean() > 0.9


def test_a_batch_is_one_call_of_the_backbone(print_text):
    model = build_model(get_config("spotter-mobile", ["INFERENCE.SIZE", 128])).eval()
    sizes = []
    model.backbone.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    image = torch.tensor(np.array(print_text())).permute(2, 0, 1)
    outputs = model([{"image": image}] * 4)
    assert sizes == [4]
    assert {" ".join(output["instances"].pred_texts) for output in outputs} == {"Harbour Market"}


def test_output_is_scaled_to_the_size_asked_for(predictor, bgr):
    image = torch.from_numpy(bgr[..., ::-1].copy()).permute(2, 0, 1)
    sizes = [{}, {"height": 2 * bgr.shape[0], "width": 3 * bgr.shape[1]}]
    plain, scaled = (
        out["instances"] for out in predictor.model([{"image": image, **s} for s in sizes])
    )
    torch.testing.assert_close(
        scaled.pred_boxes.tensor, plain.pred_boxes.tensor * torch.tensor([3, 2, 3, 2])
    )


def test_four_channels_are_refused(predictor):
    with pytest.raises(InputError, match=r"\(3, height, width\)"):
        predictor(np.zeros((8, 8, 4), np.uint8))


def test_each_half_of_the_spotter_works_alone(bgr, print_text):
    def predict(architecture, image):
        cfg = get_config("spotter-mobile", ["MODEL.META_ARCHITECTURE", architecture])
        return DefaultPredictor(cfg)(image)["instances"]

    outlines = predict("BiReg", bgr)
    assert (len(outlines), set(outlines.get_fields())) == (7, FIELDS)
    assert list(
        predict("TextRecognizer", np.array(print_text("Harbour", margin=0.1))).pred_texts
    ) == ["Harbour"]


@pytest.mark.parametrize(
    "backbone",
    [
        ["MODEL.BACKBONE.NAME", "build_textdet2_resnet_fpn_backbone"],
        ["MODEL.TIMM.NAME", "resnet18"],
        ["MODEL.TIMM.NAME", "convnext_atto"],
    ],
)
def test_backbones(backbone):
    cfg = get_config(
        "spotter-mobile", ["MODEL.FILE", "''", "MODEL.META_ARCHITECTURE", "BiReg", *backbone]
    )
    assert build_model(cfg).eval().predict_maps(torch.zeros(1, 3, 64, 96)).shape == (1, 6, 32, 48)


@pytest.mark.parametrize(
    ("key", "value"), [("OUTLINE", "hull"), ("SIZE", -1), ("REGION_THRESHOLD", 1.0)]
)
def test_bad_settings_are_named(key, value):
    with pytest.raises(InputError, match=key):
        build_model(get_config("spotter-mobile", [f"INFERENCE.{key}", value]))


def test_adding_the_keys_twice_keeps_their_values():
    add_textdet2_config(cfg := get_cfg())
    cfg.INFERENCE.SIZE = 736
    add_textdet2_config(cfg)
    assert cfg.INFERENCE.SIZE == 736


@pytest.mark.parametrize(
    "overrides", [["MODEL.TYPO", 1], ["INFERENCE.SIZE", "big"], ["MODEL.DEVICE", "abacus"]]
)
def test_bad_overrides_are_named(overrides):
    with pytest.raises(InputError, match=r"TYPO|SIZE|abacus"):
        get_config("spotter-mobile", overrides)
