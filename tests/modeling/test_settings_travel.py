"""The same weights behave alike, however a config names them."""

import pytest
import torch
from detectron2.config import CfgNode, get_cfg
from detectron2.engine import DefaultPredictor
from detectron2.modeling import build_model

from textdet2 import InputError, add_textdet2_config, get_config
from textdet2.config import adopt_settings
from textdet2.modeling import save_model


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    keys = ["MODEL.META_ARCHITECTURE", "TextRecognizer", "INFERENCE.TEXT_THRESHOLD", 0.123]
    cfg = get_config("spotter-mobile", [*keys, "MODEL.RECTIFIER.ENABLED", False])
    cfg.MODEL.MINE = CfgNode({"WIDTH": 5, "LABEL": "123"})
    save_model(build_model(cfg), cfg, path := tmp_path_factory.mktemp("m") / "m.safetensors")
    return str(path)


@pytest.mark.parametrize("key", ["FILE", "WEIGHTS"])
def test_by_yaml_whose_own_keys_win(file, tmp_path, key):
    (tmp_path / "c.yaml").write_text(f"MODEL: {{{key}: {file}}}\nINFERENCE: {{END_MARGIN: 0.0}}")
    settings = DefaultPredictor(get_config(tmp_path / "c.yaml")).model.settings
    assert (settings.text_threshold, settings.end_margin) == (0.123, 0)


@pytest.mark.parametrize("key", ["FILE", "WEIGHTS"])
@pytest.mark.parametrize("start", [None, "spotter-mobile"])
def test_by_assignment(file, key, start):
    add_textdet2_config(cfg := get_config(start) if start else get_cfg())
    cfg.MODEL.META_ARCHITECTURE, cfg.MODEL[key], cfg.INFERENCE.SIZE = "TextRecognizer", file, 99
    cfg.freeze()
    model = DefaultPredictor(cfg).model
    model.check_weights()
    assert (model.settings.text_threshold, model.settings.size, model.rectifier) == (
        0.123,
        99,
        None,
    )


def test_a_users_own_keys_come_back(file):
    assert get_config(file, ["MODEL.MINE.WIDTH", 6]).MODEL.MINE == {"WIDTH": 6, "LABEL": "123"}


@pytest.mark.parametrize("content", ["", "# nothing", "- a\n- b", "words"])
def test_a_yaml_file_without_keys_is_named(tmp_path, content):
    (tmp_path / "c.yaml").write_text(content)
    with pytest.raises(InputError, match=r"c\.yaml.*holds no keys"):
        get_config(tmp_path / "c.yaml")


@pytest.mark.parametrize("suffix", [".pth", ".pt"])
def test_a_detectors_checkpoint_over_a_spotter_leaves_its_reading_alone(tmp_path, suffix):
    whole = build_model(get_config("spotter-mobile"))
    cfg = get_config("spotter-mobile", ["MODEL.META_ARCHITECTURE", "BiReg"])
    cfg.INFERENCE.END_MARGIN, cfg.INFERENCE.SPLIT_WORDS = 0.0, False
    (tmp_path / "config.yaml").write_text(cfg.dump())
    torch.save({"model": build_model(cfg).state_dict()}, path := tmp_path / f"detector{suffix}")
    model = DefaultPredictor(get_config("spotter-mobile", ["MODEL.WEIGHTS", str(path)])).model
    assert (model.settings, model.charset) == (whole.settings, whole.charset)
    assert model.recognizer is not None


def test_a_key_can_be_set_to_its_default_once_the_settings_are_adopted(file):
    add_textdet2_config(cfg := get_cfg())
    cfg.MODEL.FILE, default = file, cfg.INFERENCE.TEXT_THRESHOLD
    adopt_settings(cfg)
    cfg.INFERENCE.TEXT_THRESHOLD = default
    assert build_model(cfg).settings.text_threshold == default


def test_a_missing_base_is_named(tmp_path):
    (tmp_path / "c.yaml").write_text("_BASE_: gone.yaml")
    with pytest.raises(InputError, match=r"gone\.yaml"):
        get_config(tmp_path / "c.yaml")
