import json
import subprocess
import sys

import pytest
from PIL import ExifTags, Image

from textdet2.cli.main import main

LEFT, RIGHT = "0,0,40,0,40,10,0,10", "50,0,90,0,90,10,50,10"


def result(image, *words, **fields):
    words = [{"polygon": json.loads(f"[{box}]"), "text": t, "score": s} for box, t, s in words]
    return json.dumps({"image": image, "words": words, **fields}) + "\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {
        "gt/gt_img_1.txt": f"{LEFT},EXIT\n{RIGHT},Tom's",
        "gt/gt_img_2.txt": f"{LEFT},CAFE\n{RIGHT},BAR",
        "out.jsonl": result("photos/img_1.jpg", (LEFT, "exit", 0.9), (RIGHT, "Toms", 0.4))
        + '{"image": "photos/img_2.jpg", "error": "truncated"}',
        "outlines/res_img_1.txt": LEFT,
        "strong/voc_img_1.txt": "EXIT\nTOM'S",
        "pairs.txt": "EXIT EXIT\nTOMS TOM'S",
        "crops.txt": "1.png\tHi\n2.png\tthere",
        "read.jsonl": result("1.png", (LEFT, "hi", 1)) + result("2.png", (LEFT, "three", 1)),
    }
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)


def score(capsys, command):
    assert main(["evaluate", *command.split(), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    return scores["precision"], scores["recall"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", (1, 0.5)),
        ("--common-images", (1, 1)),
        ("--min-score 0.5", (1, 0.25)),
        ("--protocol totaltext-deteval --area-thresholds 0.8 0.4", (1, 0.5)),
        ("--protocol end-to-end", (0.5, 0.25)),
        ("--protocol end-to-end --case-sensitive", (0, 0)),
        ("--protocol end-to-end --ignore-punctuation", (1, 0.5)),
        ("--protocol end-to-end --lexicon full", (1, 0.5)),
        ("--protocol end-to-end --lexicon full --max-distance 0.5", (1, 0.25)),
        ("--protocol end-to-end --lexicon strong", (1, 0.5)),
        ("--protocol end-to-end --lexicon pairs.txt --lexicon-pairs", (1, 0.5)),
    ],
)
def test_options(capsys, options, expected):
    assert score(capsys, f"gt out.jsonl {options}") == expected


def test_crops_are_scored_by_accuracy(capsys):
    assert main(["evaluate", "crops.txt", "read.jsonl"]) == 0
    assert "accuracy 0.5000" in capsys.readouterr().out


def test_labels_that_ignore_exif_meet_results_that_follow_it(tmp_path, capsys, caplog):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (100, 30)).save("a.jpg", exif=exif)
    (tmp_path / "a.gt").write_text("0 0 0 0 40 10 0.0")
    upright = result("a.jpg", ("20,0,30,0,30,40,20,40", "a", 1), width=30, height=100)
    (tmp_path / "a.jsonl").write_text(upright)
    assert score(capsys, "a.gt a.jsonl --protocol td500") == (1, 1)
    (tmp_path / "a.txt").write_text(f"{LEFT},a\n{RIGHT},b")
    assert score(capsys, "a.txt a.jsonl --no-exif") == (1, 0.5) and not caplog.text
    assert score(capsys, "a.txt a.jsonl") == (0, 0) and "another size or rotation" in caplog.text


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("gt absent.zip", "no such file"),
        ("gt read.jsonl", "have no labels"),
        ("gt outlines --protocol end-to-end", "holds no text"),
        ("gt outlines --min-score 0.5", "needs scores"),
        ("crops.txt read.jsonl --protocol iou", "no outlines"),
        ("gt out.jsonl --protocol best", "choose from iou"),
        ("gt out.jsonl --lexicon full", "outlines only"),
        ("gt gt --protocol end-to-end --lexicon strong", "no lexicon for img_2"),
    ],
)
def test_mistakes_are_named(capsys, command, message):
    assert main(["evaluate", *command.split()]) == 1
    assert message in capsys.readouterr().err


def test_it_loads_no_torch_and_warns_of_missing_predictions():
    code = (
        "import sys; from textdet2.cli.main import main; main(['evaluate', 'gt', 'outlines']); "
        "sys.exit('torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "precision 1.0000  recall 0.2500  hmean 0.4000" in done.stdout
    assert "1 of 2 images, such as img_2, have no prediction" in done.stderr
