from dataclasses import replace

import numpy as np
import pytest
import torch
from detectron2.checkpoint import DetectionCheckpointer
from detectron2.modeling import build_model

from textdet2 import InputError, get_config
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import ModelInfo, read_info, read_tensors, write_model
from textdet2.modeling.weights import read_state, save_model

SHIPPED = find_model("spotter-mobile")
BLANK = [{"image": torch.zeros((3, 32, 64))}]


def recognizer_config(*overrides):
    return get_config(SHIPPED, ["MODEL.META_ARCHITECTURE", "TextRecognizer", *overrides])


def test_a_saved_model_loads_whole(tmp_path):
    cfg = recognizer_config("INFERENCE.TEXT_THRESHOLD", 0.123)
    save_model(model := build_model(cfg), cfg, tmp_path / "m.safetensors")
    loaded = build_model(get_config(tmp_path / "m.safetensors"))
    assert (type(loaded), loaded.charset, loaded.settings) == (
        type(model),
        model.charset,
        model.settings,
    )
    torch.testing.assert_close(loaded.state_dict(), model.state_dict())


@pytest.mark.parametrize("damage", [lambda t, k: t.pop(k), lambda t, k: t.update({k: t[k][:1]})])
def test_missing_or_misshapen_weights_are_an_error(tmp_path, damage):
    damage(tensors := read_tensors(SHIPPED), "recognizer.collapse.bn.bias")
    write_model(tmp_path / "m.safetensors", read_info(SHIPPED), tensors)
    with pytest.raises(InputError, match=r"recognizer\.collapse\.bn\.bias"):
        build_model(recognizer_config("MODEL.FILE", str(tmp_path / "m.safetensors")))


def test_a_model_without_all_its_weights_refuses_to_predict(tmp_path):
    model = build_model(recognizer_config("MODEL.FILE", "''")).eval()
    state = model.state_dict()
    torch.save(
        {"model": {**state, "recognizer.classifier.bias": torch.zeros(2)}}, tmp_path / "a.pth"
    )
    torch.save({"model": state}, tmp_path / "b.pth")
    DetectionCheckpointer(model).load(str(tmp_path / "a.pth"))
    with pytest.raises(InputError, match=r"no weights for 1 tensors \(recognizer.classifier.bias"):
        model(BLANK)
    DetectionCheckpointer(model).load(str(tmp_path / "b.pth"))
    assert len(model(BLANK)[0]["instances"]) == 1


def test_a_reordered_charset_is_refused_or_remapped_on_request(tmp_path):
    original = build_model(recognizer_config())
    (tmp_path / "c.txt").write_text(original.charset.characters[::-1], encoding="utf-8")
    overrides = ["MODEL.CHARSET", str(tmp_path / "c.txt")]
    with pytest.raises(InputError, match="another charset"):
        build_model(recognizer_config(*overrides))
    remapped = build_model(recognizer_config(*overrides, "MODEL.PARTIAL_LOAD", True))
    old, new = (model.recognizer.classifier.weight for model in (original, remapped))
    assert torch.equal(new, torch.cat([old[:1], old[1:].flip(0)]))


def test_a_new_accented_letter_starts_as_its_base(tmp_path):
    (tmp_path / "c.txt").write_text("zẓЖ", encoding="utf-8")
    cfg = recognizer_config("MODEL.CHARSET", str(tmp_path / "c.txt"), "MODEL.PARTIAL_LOAD", True)
    _, z, accented, other = build_model(cfg).recognizer.classifier.weight
    assert torch.equal(z, accented)
    assert not torch.equal(z, other)


def test_values_too_large_for_half_precision_are_kept(tmp_path):
    write_model(
        tmp_path / "m", read_info(SHIPPED), {"large": np.float32([1e6]), "small": np.float32([1])}
    )
    tensors = read_tensors(tmp_path / "m")
    assert (tensors["large"][0], tensors["small"].dtype) == (1e6, np.float16)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("MODEL.WEIGHTS", "other.pkl"),
        ("OUTPUT_DIR", "elsewhere"),
        ("MODEL.FPN.NORM.KIND", 1),
        ("MODEL.TIMM.NAME", "local-dir:resnet18"),
    ],
)
def test_a_model_file_cannot_point_elsewhere(tmp_path, key, value):
    info = read_info(SHIPPED)
    write_model(tmp_path / "m", replace(info, config={**info.config, key: value}), {})
    with pytest.raises(InputError, match=f"{key}|{value}"):
        build_model(get_config(tmp_path / "m"))


def test_other_files_and_later_formats_are_named(tmp_path):
    torch.save({}, tmp_path / "model.pth")
    with pytest.raises(InputError, match="not a whole safetensors"):
        read_info(tmp_path / "model.pth")
    with pytest.raises(InputError, match="format 99: upgrade"):
        ModelInfo.from_json('{"format": 99}', tmp_path)


@pytest.mark.parametrize(
    ("key", "value"), [("MODEL.FPN.OUT_CHANNELS", 8000), ("MODEL.RECOGNIZER.DILATIONS", [1] * 9999)]
)
def test_a_small_file_cannot_build_a_huge_model(tmp_path, key, value):
    info = read_info(SHIPPED)
    write_model(tmp_path / "m", replace(info, config={**info.config, key: value}), {})
    with pytest.raises(InputError, match="asks for over 100,000,000 parameters"):
        build_model(get_config(tmp_path / "m"))
    with pytest.raises(InputError, match="asks for over 100,000,000 parameters"):
        build_model(get_config("spotter-mobile", ["MODEL.WEIGHTS", str(tmp_path / "m")]))


def test_fresh_tensors_are_not_taken_from_the_file():
    state = read_state("spotter-mobile")
    model = build_model(get_config("spotter-mobile", ["MODEL.FRESH", ["head."]]))
    for name, is_taken in (("head.pred.weight", False), ("backbone.fpn_output2.weight", True)):
        assert model.get_parameter(name).equal(state[name].float()) == is_taken
    with pytest.raises(InputError, match="tail"):
        build_model(get_config("spotter-mobile", ["MODEL.FRESH", ["tail"]]))
