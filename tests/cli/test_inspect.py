import json

import numpy as np
import pytest
from PIL import Image

from textdet2.cli.main import main

GOOD = "10,20,70,20,70,40,10,40"


@pytest.fixture(autouse=True)
def dataset(tmp_path, monkeypatch):
    (tmp_path / "set").mkdir()
    monkeypatch.chdir(tmp_path / "set")
    for name, text in {"a": f"{GOOD},Ωμέγα\n{GOOD},###\n{GOOD},", "b": ""}.items():
        Image.new("RGB", (100, 50), "white").save(f"{name}.png")
        (tmp_path / f"set/{name}.txt").write_text(text, encoding="utf-8")


def inspect(capsys, *arguments):
    status = main(["inspect", *arguments, "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_summary(capsys):
    status, summary = inspect(capsys, ".")
    counts = [summary[key] for key in ("images", "images_without_words", "words", "transcribed")]
    assert (status, summary["format"], counts, summary["dont_care"]) == (
        0,
        "icdar",
        [2, 1, 2, 1],
        1,
    )
    assert summary["text_height"]["median"] == 20
    assert summary["characters"] == dict.fromkeys("Ωμέγα", 1)
    assert main(["inspect", "."]) == 0
    assert "2 (1 transcribed)" in capsys.readouterr().out


def test_every_fault_has_its_file_and_line(tmp_path, capsys):
    lines = [
        "10,20,70,40,70,20,10,40,bow",
        "10;20",
        "200,20,270,20,270,40,200,40,off",
        "1,1,3,1,3,3,1,3,tiny",
        "1,1,2,2,3,3,4,4,flat",
        "-5,20,70,20,70,40,-5,40,cut",
    ]
    (tmp_path / "set/b.txt").write_text("\n".join(lines).replace("10;20", "10;20"))
    for name in "cd":
        (tmp_path / f"set/{name}.txt").write_text(f"{GOOD},a")
    (tmp_path / "set/d.png").write_text("not a picture")
    status, summary = inspect(capsys, ".")
    assert status == 1 and len(summary["errors"]) == 3
    for fault in ("b.txt, line 2: expected", "d.png: empty, damaged", "c.txt: the image c was not"):
        assert fault in str(summary["errors"])
    faults = {1: "crosses itself", 3: "off the image", 4: "too small", 5: "no area"}
    for warning, (line, fault) in zip(summary["warnings"], faults.items(), strict=True):
        assert f"b.txt, line {line}" in warning and fault in warning


def test_a_wrong_size_and_a_repeated_image(tmp_path, capsys):
    line = '{"image": "a.png", "width": 50, "height": 100, "words": []}\n'
    (tmp_path / "set/l.jsonl").write_text(line + '{"image": "a.png", "words": []}')
    first, second = inspect(capsys, "l.jsonl")[1]["errors"]
    assert "line 1" in first and "EXIF" in first
    assert "line 2" in second and "twice" in second


def test_samples_are_drawn_beside_their_images_without_harm(capsys):
    drawn = inspect(capsys, ".", "--draw", ".")[1]["drawn"]
    darkest = [np.asarray(Image.open(name)).min() for name in (*drawn, "a.png")]
    assert darkest[0] < 128 and darkest[1:] == [255, 255]
    assert len(inspect(capsys, ".", "--draw", "out", "--samples", "1")[1]["drawn"]) == 1


def test_drawing_never_replaces_a_labelled_image(tmp_path, capsys):
    Image.new("RGB", (100, 50)).save("a-words.png")
    (tmp_path / "set/a-words.txt").write_text("")
    drawn = inspect(capsys, ".", "--draw", ".")[1]["drawn"]
    assert sorted(drawn) == ["a-words-2.png", "a-words-words.png", "b-words.png"]
    assert np.asarray(Image.open("a-words.png")).max() == 0
