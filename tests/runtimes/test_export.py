import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pytest
import torch

from textdet2 import InputError, Reader, get_config
from textdet2.cli.main import main
from textdet2.model_zoo import find_model
from textdet2.modeling.weights import load_model, save_model
from textdet2.runtimes.exported import GRAPH_FILES

RECOGNIZER = ["MODEL.META_ARCHITECTURE", "TextRecognizer"]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("onnx")
    assert main(["export", "--output", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def parts():
    return load_model(get_config("spotter-mobile", ["MODEL.DEVICE", "cpu"])).networks()


@pytest.fixture
def small_model(tmp_path):
    cfg = get_config("spotter-mobile", [*RECOGNIZER, "MODEL.RECTIFIER.ENABLED", False])
    save_model(load_model(cfg), cfg, path := tmp_path / "reader.safetensors")
    return path


@pytest.mark.parametrize(
    ("part", "shapes"),
    [
        ("detector", [(1, 32, 32), (3, 96, 160), (1, 288, 64)]),
        ("rectifier", [(1, 64, 128), (5, 64, 128)]),
        ("recognizer", [(1, 32, 64), (5, 32, 128), (2, 32, 516)]),
    ],
)
def test_onnx_runtime_matches_torch(exported, parts, part, shapes):
    session = onnxruntime.InferenceSession(exported / GRAPH_FILES[part])
    for shape in shapes:
        pixels = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
        with torch.no_grad():
            expected = parts[part](torch.from_numpy(pixels).permute(0, 3, 1, 2))
        expected = expected if isinstance(expected, tuple) else (expected,)
        for output, truth in zip(session.run(None, {"pixels": pixels}), expected, strict=True):
            np.testing.assert_allclose(output, truth, atol=2e-3)


def test_an_export_runs_without_torch_detectron2_or_telemetry(exported, demo_photo, tmp_path):
    (tmp_path / "openvino_telemetry.py").write_text("raise SystemExit('telemetry was imported')")
    script = f"""
import sys
sys.modules.update(torch=None, detectron2=None, timm=None, onnx=None)
import numpy, textdet2
reader = textdet2.Reader({str(exported)!r})
print(reader({str(demo_photo)!r}).words[0].text, reader(numpy.zeros((9, 9))).words)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.stdout == "HARBOUR []\n", done.stderr


def test_a_checkpoint_exports_with_its_config(tmp_path, print_text):
    cfg = get_config("spotter-mobile", ["MODEL.META_ARCHITECTURE", "BiReg"])
    torch.save({"model": load_model(cfg).state_dict()}, tmp_path / "model.pth")
    cfg.MODEL.FILE = ""
    (tmp_path / "config.yaml").write_text(cfg.dump())
    arguments = [
        "export",
        "--model",
        str(tmp_path / "config.yaml"),
        "--output",
        str(tmp_path / "onnx"),
    ]
    assert main(arguments) == 1  # no weights
    assert main([*arguments, "--checkpoint", str(tmp_path / "model.pth")]) == 0
    reader = Reader(tmp_path / "onnx")
    assert len(reader.detect(print_text()).words) == 2
    with pytest.raises(InputError, match="no recognizer"):
        reader.recognize(print_text())


@pytest.mark.parametrize("content", [{"model": {"other": torch.zeros(1)}}, [1], {"code": print}])
def test_a_checkpoint_of_something_else_is_refused(tmp_path, content):
    torch.save(content, checkpoint := tmp_path / "model.pth")
    assert main(["export", "--checkpoint", str(checkpoint), "--output", str(tmp_path / "o")]) == 1


def test_export_leaves_other_folders_alone(tmp_path):
    (tmp_path / "model.json").write_text("mine")
    assert main(["export", "--output", str(tmp_path)]) == 1
    assert (tmp_path / "model.json").read_text() == "mine"


def test_two_processes_fill_one_cache(small_model, print_text, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTDET2_CACHE", str(tmp_path / "cache"))
    print_text("Harbour", margin=0.1).save(image := tmp_path / "word.png")
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "textdet2",
        "recognize",
        "--model",
        small_model,
        image,
    ]

    def run(_=None):
        return subprocess.run(command, capture_output=True, text=True, check=True)

    with ThreadPoolExecutor() as pool:
        assert [done.stdout for done in pool.map(run, range(2))] == ["Harbour\n"] * 2
    warm = run()
    assert warm.stdout == "Harbour\n"
    assert " torch\n" not in warm.stderr


def test_an_unwritable_cache_only_costs_time(small_model, print_text, monkeypatch):
    monkeypatch.setenv("TEXTDET2_CACHE", str(small_model / "not-a-folder"))
    assert Reader(small_model).recognize(print_text("Harbour", margin=0.1)).text == "Harbour"


def test_the_cache_follows_the_weights_not_the_name(small_model):
    assert Reader(small_model)._pipeline.detector is None
    small_model.write_bytes(find_model("spotter-mobile").read_bytes())
    assert Reader(small_model)._pipeline.detector is not None


@pytest.mark.parametrize("damage", [lambda data: data[:999], lambda data: data[:-9] + bytes(9)])
def test_a_damaged_cache_mends_itself(small_model, print_text, tmp_path, monkeypatch, damage):
    monkeypatch.setenv("TEXTDET2_CACHE", str(tmp_path / "cache"))
    Reader(small_model)
    (graph,) = tmp_path.glob("cache/*/reader.onnx")
    graph.write_bytes(damage(whole := graph.read_bytes()))
    assert Reader(small_model).recognize(print_text("Harbour", margin=0.1)).text == "Harbour"
    assert graph.read_bytes() == whole


def test_a_killed_export_runs_again(small_model, tmp_path):
    (folder := tmp_path / "onnx").mkdir()
    (folder / "reader.onnx").write_bytes(b"old")
    (folder / ".0123.partial").write_bytes(b"half")
    assert main(["export", "--model", str(small_model), "--output", str(folder)]) == 0
    assert sorted(file.name for file in folder.iterdir()) == ["model.json", "reader.onnx"]
