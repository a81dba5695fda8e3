import shutil

import pytest
import torch
from matplotlib import font_manager

from textdet2.cli.main import main
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import read_info, read_tensors

FONT = font_manager.findfont("DejaVu Sans")
SMALL = [
    *("--set", "SOLVER.WORDS_PER_BATCH", "4"),
    *("--set", "INFERENCE.SIZE", "96"),
    *("--set", "DATALOADER.NUM_WORKERS", "0"),
    *("--device", "cpu", "--font", FONT),
]


def synthesize(folder, kind):
    words = folder / "words.txt"
    words.write_text("жук щит юг", encoding="utf-8")
    options = ["--size", "128", "96", "--word-height", "14", "20", "--word-count", "2", "3"]
    options += ["--count", "4", "--workers", "1"]
    files = ["--output", str(folder / kind), "--words", str(words), "--fonts", FONT]
    assert main(["synth", "--kind", kind, *options, *files]) == 0
    return str(folder / kind / "labels.jsonl")


@pytest.mark.parametrize(("kind", "task"), [("scene", "end to end"), ("word", "recognition")])
def test_labels_in_a_new_alphabet_become_a_model_file(tmp_path, capsys, kind, task):
    output = tmp_path / "out"
    command = ["train", synthesize(tmp_path, kind), "--output", str(output), *SMALL]
    assert main([*command, "--iterations", "1"]) == 0
    printed = capsys.readouterr().out
    assert f"before  {task}" in printed and f"after   {task}" in printed

    shipped, tuned = find_model("spotter-mobile"), output / "model.safetensors"
    known, characters = read_info(shipped).charset.characters, read_info(tuned).charset.characters
    assert characters.startswith(known) and set(characters) & set("жукЖУКщитЩИТюгЮГ")
    before, after = (
        read_tensors(path)["recognizer.classifier.weight"] for path in (shipped, tuned)
    )
    assert abs(after[: len(before)] - before).max() < 0.01

    assert main([*command, "--iterations", "2"]) == 1
    assert "--resume" in capsys.readouterr().err
    assert main([*command, "--iterations", "2", "--resume"]) == 0
    assert torch.load(output / "run" / "checkpoint.pth")["trainer"]["iteration"] == 1


@pytest.mark.parametrize("mine", ["model.safetensors", "run/notes.txt"])
def test_a_users_files_are_not_overwritten(tmp_path, capsys, mine):
    (tmp_path / "run").mkdir()
    (tmp_path / mine).write_text("mine")
    assert main(["train", "labels.jsonl", "--output", str(tmp_path), "--resume"]) == 1
    assert "would be lost" in capsys.readouterr().err


def test_the_starting_model_is_not_overwritten(tmp_path, capsys):
    start = shutil.copy(find_model("spotter-mobile"), tmp_path / "model.safetensors")
    assert main(["train", "labels.jsonl", "--output", str(tmp_path), "--model", str(start)]) == 1
    assert "would overwrite the model" in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--minutes=nan", "--iterations=0", "--synthetic=1"])
def test_a_bad_number_is_named(tmp_path, capsys, option):
    assert main(["train", "labels.jsonl", "--output", str(tmp_path), option]) == 1
    assert option.split("=")[0] in capsys.readouterr().err


def test_a_model_that_got_worse_is_not_delivered(tmp_path, capsys, print_text, reader):
    for name in ("Harbour", "Market"):
        print_text(name, margin=0.1).save(tmp_path / f"{name}.png")
    (tmp_path / "labels.txt").write_text("Harbour.png\tHarbour\nMarket.png\tMarket\n")
    ruin = ["--set", "SOLVER.BASE_LR", "0.05", "--set", "SOLVER.WARMUP_ITERS", "0"]
    command = ["train", str(tmp_path / "labels.txt"), "--output", str(tmp_path / "out"), *SMALL]
    assert main([*command, *ruin, "--iterations", "2", "--part", "reader", "--synthetic", "0"]) == 0
    assert "training did not help" in capsys.readouterr().err
    delivered = (tmp_path / "out/model.safetensors").read_bytes()
    assert delivered == find_model("spotter-mobile").read_bytes()
