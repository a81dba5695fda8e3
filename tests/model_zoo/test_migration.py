"""`format_1/` holds a very small spotter as the last release of that format wrote it. Never
write those files again: they stand for the ones that users keep."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from detectron2.engine import DefaultPredictor

from textdet2 import Reader, get_config
from textdet2.cli.main import main
from textdet2.engine.trainer import Trainer
from textdet2.model_zoo.file import read_info
from textdet2.modeling.weights import load_model, save_model

FROZEN = Path(__file__).with_name("format_1")
PIXELS = (np.arange(64 * 128 * 3) * 7 % 256).astype(np.uint8).reshape(1, 64, 128, 3)


def assert_whole(pipeline):
    settings = pipeline.settings
    assert (settings.text_threshold, settings.end_margin, settings.link_gap) == (0.61, 0.2, 0)
    assert len(pipeline.charset.characters) == 95
    for part, expected in json.loads((FROZEN / "outputs.json").read_text()).items():
        pixels = PIXELS[:, :32].copy() if part == "recognizer" else PIXELS
        output = pipeline.rectifier.networks.run(part, pixels)[-1].ravel()
        np.testing.assert_allclose(
            output[:: max(len(output) // 12, 1)][:12], expected, rtol=3e-3, atol=5e-3
        )


@pytest.mark.parametrize(
    ("name", "runtime"),
    [
        ("model.safetensors", "torch"),
        ("model.safetensors", "openvino-fp32"),
        ("export", "openvino-fp32"),
    ],
)
def test_files_and_exports_open_whole(name, runtime):
    assert_whole(Reader(FROZEN / name, runtime=runtime)._pipeline)


def test_saved_again_it_is_the_same_model_with_every_setting(tmp_path):
    cfg = get_config(FROZEN / "model.safetensors")
    save_model(load_model(cfg), cfg, tmp_path / "new.safetensors")
    assert read_info(tmp_path / "new.safetensors").config["INFERENCE.CONE"] == 25
    assert_whole(Reader(tmp_path / "new.safetensors", runtime="torch")._pipeline)


@pytest.mark.parametrize("source", [FROZEN / "run/config.yaml", "spotter-mobile"])
def test_a_checkpoint_predicts_with_its_own_settings(source):
    cfg = get_config(source, ["MODEL.WEIGHTS", str(FROZEN / "run/checkpoint.pth")])
    assert_whole(DefaultPredictor(cfg).model.pipeline())


def test_a_checkpoint_exports(tmp_path):
    files = ["--model", FROZEN / "run/config.yaml", "--checkpoint", FROZEN / "run/checkpoint.pth"]
    assert main(["export", *map(str, files), "--output", str(tmp_path)]) == 0
    assert_whole(Reader(tmp_path, runtime="openvino-fp32")._pipeline)


def test_a_run_resumes_with_its_own_settings_and_optimizer(tmp_path, drawn_pages):
    shutil.copytree(FROZEN / "run", folder := tmp_path / "run")
    keys = ["OUTPUT_DIR", str(folder), "SOLVER.MAX_ITER", 3, "INFERENCE.LINK_GAP", 1.5]
    trainer = Trainer(get_config(folder / "config.yaml", keys), resume=True)
    assert_whole(trainer.average.model.pipeline())
    assert {int(state["step"]) for state in trainer.optimizer.state.values()} == {2}
    trainer.train()
    assert trainer.iter == 3
