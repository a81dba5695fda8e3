import platform

import numpy as np
import pytest

from textdet2 import Reader, calibration, get_config
from textdet2.io.formats import parse_labels
from textdet2.model_zoo.file import read_info
from textdet2.modeling.weights import load_model, save_model
from textdet2.runtimes.int8 import _round_evenly

TEXTS = ["Harbour", "-21.90", "4111111111111111"]


@pytest.fixture
def model(tmp_path):
    cfg = get_config("spotter-mobile", ["MODEL.META_ARCHITECTURE", "TextRecognizer"])
    save_model(load_model(cfg), cfg, path := tmp_path / "model.safetensors")
    return path


@pytest.fixture
def labels(tmp_path, print_text):
    for i, text in enumerate(TEXTS):
        print_text(text, margin=0.2).save(tmp_path / f"{i}.png")
    (tmp_path / "labels.txt").write_text("".join(f"{i}.png\t{t}\n" for i, t in enumerate(TEXTS)))
    return parse_labels(tmp_path / "labels.txt")


def test_a_few_words_give_no_ranges(model, labels):
    assert not calibration.calibrate(model, [labels])
    assert read_info(model).ranges == {}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="integers are used on x86 only")
def test_a_calibrated_model_reads_the_same_in_integers(model, labels, monkeypatch):
    monkeypatch.setattr(calibration, "MIN_CROPS", len(TEXTS))
    assert calibration.calibrate(model, [labels])
    for runtime, has_integers in (("auto", True), ("openvino-fp32", False)):
        reader = Reader(model, runtime=runtime)
        pages = reader.map([page.image for page in labels.attach_images()], "recognize")
        assert [page.text for page in pages] == TEXTS
        request = reader._pipeline.recognizer.networks._requests["recognizer"]
        nodes = request.get_compiled_model().get_runtime_model().get_ops()
        types = [node.get_rt_info()["runtimePrecision"].astype(str) for node in nodes]
        assert (types.count("u8") > 15) == has_integers


def test_rounding_keeps_each_filters_sum():
    filters = np.random.default_rng(0).uniform(-63, 63, (8, 32, 3, 3))
    errors = _round_evenly(filters) - filters
    assert np.abs(errors).max() < 1 and np.abs(errors.sum((2, 3))).max() <= 0.5
