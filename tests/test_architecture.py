import ast
import subprocess
import sys
from pathlib import Path

import pytest

import textdet2

PACKAGE = Path(textdet2.__file__).parent
NUMPY_LAYERS = [
    *("errors", "geometry", "text", "document", "io", "metrics", "synth", "model_zoo", "ops"),
    *("runtimes", "stages", "pipeline"),
]
LAYERS = [
    *NUMPY_LAYERS,
    "config",
    "structures",
    "data",
    "modeling",
    "engine",
    "spec",
    "calibration",
    "video",
    "reader",
    "serve",
    "cluster",
    "ocrmypdf",
    "cli",
]
NEED_TORCH = {
    "ops/torch_grouping.py",
    *(f"runtimes/{name}.py" for name in ("torch", "export", "device", "device_pixels")),
}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")


def test_every_subpackage_is_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_imports_point_up(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    for file in [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]:
        for root, *rest in imports(file):
            if root == "textdet2" and rest:
                assert rest[0] in allowed, file
            if layer in NUMPY_LAYERS and file.relative_to(PACKAGE).as_posix() not in NEED_TORCH:
                assert root not in ("torch", "detectron2"), file


@pytest.mark.parametrize(
    "arguments", [["--help"], ["spot", "--help"], ["train", "--help"], ["models"]]
)
def test_light_commands_load_no_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "textdet2", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "textdet2.cli" in done.stderr
    assert "torch" not in done.stderr


def test_missing_detectron2_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "detectron2", None)
    with pytest.raises(ImportError, match=r"needs detectron2.*conda install"):
        textdet2.register()


def test_a_torch_too_new_for_detectron2_is_named(monkeypatch):
    monkeypatch.delattr("torch.jit.script")
    with pytest.raises(ImportError, match=r"torch before 2\.16"):
        textdet2.register()


def test_an_old_torch_is_named(monkeypatch):
    import torch

    monkeypatch.setattr(torch, "__version__", type(torch.__version__)("2.4.1"))
    with pytest.raises(ImportError, match=r"torch 2\.5 or later"):
        textdet2.register()
