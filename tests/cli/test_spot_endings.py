"""However a real run ends, its results and the user's earlier ones survive."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import pytest

from textdet2.cli.main import main
from textdet2.io.formats import WRITERS, parse_labels

WORDS = ["Harbour", "Market", "Garden", "Window", "Bridge"]
ENDINGS = {signal.SIGINT: 130, signal.SIGTERM: 143, signal.SIGKILL: -9}


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch, print_text, reader):
    monkeypatch.chdir(tmp_path)
    for folder in ("in", "drawn"):
        Path(folder).mkdir()
    for number, word in enumerate(WORDS):
        print_text(word).save(f"in/{number}.png")


def command(format, output="out"):
    return ["spot", "in", "--format", format, "--output", output, "--draw", "drawn"]


def texts(format, output="out"):
    return [page.text for page in WRITERS[format].read(Path(output))]


@contextmanager
def stalled_after_three(format):
    """A run that waits for ever, since its third drawing goes to a pipe that nobody reads."""
    os.mkfifo("drawn/2-words.png")
    journal = Path("out/results.partial" if "icdar" in format else "out.partial")
    with subprocess.Popen(
        [sys.executable, "-m", "textdet2", *command(format)],
        stderr=subprocess.PIPE,
        text=True,
        # Background jobs inherit an ignored SIGINT; a terminal's do not.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while not journal.exists() or journal.read_text().count("\n") < 3:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            yield process, journal
        finally:
            process.kill()
    Path("drawn/2-words.png").unlink()


@pytest.mark.parametrize(("format", "ending"), list(zip(WRITERS, cycle(ENDINGS))))
def test_a_signal_loses_nothing_and_resume_goes_on(print_text, format, ending):
    with stalled_after_three(format) as (process, journal):
        process.send_signal(ending)
        message = process.stderr.read()
        assert process.wait() == ENDINGS[ending]
    assert ending == signal.SIGKILL or (f"are in {journal}." in message and "--resume" in message)
    assert [page.text for page in parse_labels(journal).pages] == WORDS[:3]

    print_text("Changed").save("in/1.png")  # It would show if the image were read again.
    assert main([*command(format), "--resume"]) == 0
    assert texts(format) == WORDS
    assert len(list(Path("drawn").iterdir())) == len(WORDS)
    assert not list(Path().rglob("*.partial"))


def test_two_runs_cannot_share_an_output(capsys):
    with stalled_after_three("jsonl"):
        assert main([*command("jsonl"), "--resume"]) == 1
    assert "another run" in capsys.readouterr().err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_for_drawings_is_named_and_loses_nothing(capsys):
    Path("drawn/2-words.png").symlink_to("/dev/full")
    assert main(command("csv")) == 1
    message = capsys.readouterr().err
    assert "(3) are in out.partial" in message and "device: 'drawn/2-words.png'" in message
    Path("drawn/2-words.png").unlink()
    assert main([*command("csv"), "--resume"]) == 0
    assert texts("csv") == WORDS and Path("drawn/2-words.png").is_file()


@pytest.mark.parametrize("paths", [["ni"], ["in", "ni"], ["empty.jpg"], ["drawn"]])
def test_a_run_that_reads_nothing_leaves_the_output_alone(capsys, paths):
    Path("empty.jpg").touch()
    Path("out").write_text("corrected")
    assert main(["spot", *paths, "--format", "jsonl", "--output", "out"]) == 1
    assert paths[-1] in capsys.readouterr().err
    assert Path("out").read_text() == "corrected" and not Path("out.partial").exists()


def test_resume_does_not_read_its_own_drawings():
    arguments = ["spot", "in", "--format", "jsonl", "--output", "out", "--draw", "in", "--resume"]
    assert [main(arguments), main(arguments)] == [0, 0]
    assert texts("jsonl") == WORDS


@pytest.mark.parametrize("output", [[], ["--output", "/dev/stdout"]])
def test_a_stream_cannot_be_resumed(capsys, output):
    assert main(["spot", "in", "--resume", *output]) == 1
    assert "needs an --output file" in capsys.readouterr().err
