from pathlib import Path

import matplotlib
import pytest

from textdet2.cli.main import main
from textdet2.io.formats import parse_labels, read_labels
from textdet2.io.images import image_size

FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


def synth(output, *arguments):
    return main(["synth", "--output", str(output), "--fonts", str(FONT), *map(str, arguments)])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize("kind", ["scene", "document"])
def test_output_reads_back_as_labels_after_a_move(tmp_path, kind):
    assert synth(tmp_path / "a", "--kind", kind, "--count", 3, "--size", 320, 200) == 0
    pages = read_labels((tmp_path / "a").rename(tmp_path / "b") / "labels.jsonl")
    assert [image_size(page.image) for page in pages] == [(320, 200)] * 3
    assert all(page.text for page in pages)


def test_words_are_crops_of_the_given_list(tmp_path):
    (tmp_path / "greek.txt").write_text("θάλασσα\nήλιος\n", encoding="utf-8")
    arguments = ("--kind", "word", "--count", 30, "--words", tmp_path / "greek.txt")
    assert synth(tmp_path / "a", *arguments) == 0
    labels = parse_labels(tmp_path / "a" / "labels.jsonl")
    assert labels.crops
    assert "θάλασσα" in {page.text.lower() for page in labels.pages}


def test_the_seed_decides_the_files_and_the_workers_do_not(tmp_path):
    for name, seed, workers in (("a", 1, 1), ("b", 1, 2), ("c", 2, 1)):
        synth(
            tmp_path / name, "--kind", "word", "--count", 70, "--seed", seed, "--workers", workers
        )
    assert len(contents(tmp_path / "a")) == 71
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_a_folder_in_use_is_left_alone(tmp_path, capsys):
    (tmp_path / "labels.jsonl").write_text("mine")
    assert synth(tmp_path) == 1
    assert "not an empty folder" in capsys.readouterr().err
    assert contents(tmp_path) == {"labels.jsonl": b"mine"}


@pytest.mark.parametrize(
    "arguments", [("--count", 0), ("--seed", -1), ("--size", 5, 5), ("--words", "absent.txt")]
)
def test_bad_arguments_write_nothing(tmp_path, capsys, arguments):
    assert synth(tmp_path / "a", *arguments) == 1
    assert capsys.readouterr().err.count("\n") == 1
    assert not (tmp_path / "a").exists()
