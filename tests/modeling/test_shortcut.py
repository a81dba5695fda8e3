import copy
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from textdet2 import InputError, get_config
from textdet2.model_zoo import find_model
from textdet2.modeling.weights import load_model


@pytest.fixture(scope="module")
def shipped():
    return load_model(get_config("spotter-mobile"))


@pytest.fixture(scope="module")
def read(print_text):
    image = torch.from_numpy(np.array(print_text("Exit", 20))).permute(2, 0, 1)
    return lambda model: list(model([{"image": image}])[0]["instances"].pred_texts)


def is_taken(model):
    return model.shortcut.networks(model) is not None


def test_an_unchanged_model_takes_it_and_can_still_be_copied(shipped, read):
    assert read(shipped) == ["Exit"] and is_taken(shipped)
    assert is_taken(pickle.loads(pickle.dumps(shipped)))


def blind_through_data(model):
    model.head.pred.bias.data.sub_(100)


def blind_by_a_hook(model):
    model.head.register_forward_hook(lambda _module, _inputs, maps: maps - 100)


def blind_by_a_new_module(model):
    model.head.conv = torch.nn.Threshold(1e9, 0).eval()


def blind_by_a_new_forward(model):
    model.head.conv.forward = torch.zeros_like


def blind_by_a_new_method(model):
    model.normalize = lambda images: torch.zeros(images.shape)


def blind_by_a_buffer(model):
    model.pixel_std.fill_(1e9)


def blind_by_an_attribute(model):
    model.head.conv.bn.eps = 1e12


@pytest.mark.parametrize("blind", [f for name, f in globals().items() if name.startswith("blind")])
def test_a_change_after_the_first_call_counts(shipped, read, blind):
    model = copy.deepcopy(shipped)
    assert is_taken(model)
    blind(model)
    assert read(model) == []


def test_reordered_weights_count(shipped):
    model = copy.deepcopy(shipped)
    assert is_taken(model)
    (bias := model.head.pred.bias.data).copy_(bias.flip(0))
    assert not is_taken(model)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["INFERENCE.SIZE", 320], True),
        (["MODEL.PIXEL_MEAN", [0.0, 0.0, 0.0]], False),
        (["MODEL.META_ARCHITECTURE", "BiReg"], False),
        (["MODEL.RUNTIME", "torch"], False),
    ],
)
def test_only_keys_that_leave_the_networks_alone_allow_it(keys, expected):
    assert is_taken(load_model(get_config("spotter-mobile", keys))) == expected


def test_a_model_outlives_its_file(tmp_path, read):
    shutil.copy(find_model("spotter-mobile"), path := tmp_path / "model.safetensors")
    model = load_model(get_config(path))
    path.unlink()
    assert read(model) == ["Exit"]


def test_without_onnx_it_predicts_in_torch(shipped, read, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTDET2_CACHE", str(tmp_path))
    monkeypatch.setattr("textdet2.runtimes.export.find_spec", lambda name: None)
    assert read(model := copy.deepcopy(shipped)) == ["Exit"] and not is_taken(model)


def test_threads_may_share_the_first_call(shipped, read, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTDET2_CACHE", str(tmp_path))
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(read, [copy.deepcopy(shipped)] * 2)) == [["Exit"]] * 2


def test_an_unknown_runtime_is_named():
    with pytest.raises(InputError, match="abacus"):
        load_model(get_config("spotter-mobile", ["MODEL.RUNTIME", "abacus"]))
