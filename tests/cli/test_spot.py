import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from textdet2.cli.main import main
from textdet2.io.formats import WRITERS, read_labels


@pytest.fixture
def photos(tmp_path, monkeypatch, print_text):
    monkeypatch.chdir(tmp_path)
    for folder, text in (("a", "Harbour"), ("b", "Market")):
        (tmp_path / folder).mkdir()
        print_text(text).save(tmp_path / folder / "sign.png")
    return tmp_path


def jsonl(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_gives_the_readers_words(reader, demo_photo, capsys):
    assert main(["spot", str(demo_photo)]) == 0
    assert capsys.readouterr().out == reader(demo_photo).text + "\n"
    assert main(["spot", str(demo_photo), "--format", "jsonl"]) == 0
    assert jsonl(capsys) == [reader(demo_photo).to_dict()]


def test_a_bad_file_is_one_error_and_the_rest_go_on(photos, capsys):
    (photos / "empty.jpg").touch()
    assert main(["detect", "a", "empty.jpg", "b", "--format", "jsonl"]) == 1
    out, err = capsys.readouterr()
    assert ["error" in json.loads(line) for line in out.splitlines()] == [False, True, False]
    assert err.startswith("textdet2: empty.jpg: ")
    assert err.count("\n") == 1


@pytest.mark.parametrize("format", [name for name in WRITERS if name != "text"])
def test_results_load_back_as_labels(photos, format):
    output = photos / ("r.zip" if "icdar" in format else "r.txt")
    assert main(["spot", "a", "--format", format, "--output", str(output)]) == 0
    assert [page.text for page in read_labels(output, images=photos / "a")] == ["Harbour"]


def test_reads_given_polygons(photos, capsys):
    assert main(["detect", "a", "b", "--format", "jsonl", "--output", "outlines.jsonl"]) == 0
    assert main(["recognize", "b", "a", "--polygons", "outlines.jsonl", "--format", "jsonl"]) == 0
    assert [page["words"][0]["text"] for page in jsonl(capsys)] == ["Market", "Harbour"]


def test_drawings_overwrite_neither_inputs_nor_each_other(photos):
    original = (photos / "a/sign.png").read_bytes()
    (photos / "a/sign-words.png").write_bytes(original)
    assert main(["spot", "a", "b", "--draw", "a"]) == 0
    assert len(list((photos / "a").iterdir())) == 2 + 3
    assert (
        (photos / "a/sign.png").read_bytes()
        == (photos / "a/sign-words.png").read_bytes()
        == original
    )


@pytest.mark.parametrize("output", ["b/../a/sign.png", "b/sign.png", "words.txt"])
def test_output_overwrites_no_input_or_image(photos, output):
    (photos / "words.txt").write_text("Harbour")
    before = (photos / output).read_bytes()
    assert main(["spot", "a", "--lexicon", "words.txt", "--output", output]) == 1
    assert (photos / output).read_bytes() == before


@pytest.mark.parametrize(
    ("stop", "status"),
    [(lambda p: p.stdout.close(), 141), (lambda p: p.send_signal(signal.SIGINT), 130)],
)
def test_a_closed_pipe_or_ctrl_c_is_quiet(reader, photos, stop, status):
    command = [sys.executable, "-m", "textdet2", "spot", *["a/sign.png"] * 2000]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Background jobs inherit an ignored SIGINT; a terminal's do not.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        stop(process)
        assert (process.stderr.read(), process.wait()) == (b"", status)


def test_models(capsys):
    assert main(["models"]) == 0
    assert "spotter-mobile" in capsys.readouterr().out


def test_output_overwrites_nothing_in_a_folder_of_labels(photos):
    assert main(["spot", "a", "--format", "icdar", "--output", "labels"]) == 0
    assert (
        main(["spot", "a", "--polygons", "labels", "--format", "icdar", "--output", "labels"]) == 1
    )


def test_drawings_are_not_read_again(photos):
    assert [main(["spot", "a", "--draw", "a/out"]) for _ in range(2)] == [0, 0]
    assert len(list((photos / "a/out").iterdir())) == 1


def test_a_page_that_the_format_cannot_hold_loses_no_other(photos, print_text):
    print_text().save("scan.tif", save_all=True, append_images=[print_text()])
    assert main(["spot", "scan.tif", "a", "--format", "paddle", "--output", "r.txt"]) == 1
    assert "Harbour" in (photos / "r.txt").read_text()


def test_a_folder_accounts_for_every_file(photos, capsys):
    for name in ("a/notes.txt", "a/.hidden.png"):
        Path(name).touch()
    Path("a/linked").symlink_to("../b")
    assert main(["spot", "a"]) == 0
    out, err = capsys.readouterr()
    assert "Market" in out and "not an image: 2, such as a/notes.txt" in err
    Path("a/drive").symlink_to("unplugged")
    assert main(["spot", "a"]) == 1
    out, err = capsys.readouterr()
    assert "Harbour" in out and "a/drive: No such file" in err


@pytest.mark.parametrize(("format", "output"), [("jsonl", "r.jsonl"), ("icdar", "r")])
def test_a_pdf_is_read_drawn_and_loaded_back(photos, print_text, format, output):
    print_text("First").save(
        "a/scan.pdf", save_all=True, append_images=[print_text("Second")], resolution=200
    )
    assert main(["spot", "a", "--format", format, "--output", output, "--draw", "drawn"]) == 0
    pages = {page.text: page for page in read_labels(output, images="a")}
    assert {text: page.page for text, page in pages.items()} == {
        "First": 1,
        "Second": 2,
        "Harbour": None,
    }
    assert main(["inspect", output, "--images", "a", "--draw", "checked"]) == 0
    for folder in ("drawn", "checked"):
        with Image.open(f"{folder}/scan-page2-words.png") as drawing:
            assert drawing.size == (pages["Second"].width, pages["Second"].height)


def test_a_bad_font_is_refused_before_any_work(photos, capsys):
    assert main(["spot", "a", "--draw", "out", "--font", "b/sign.png"]) == 1
    assert capsys.readouterr() == ("", "textdet2: b/sign.png is not a font file\n")
