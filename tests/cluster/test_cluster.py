"""A real scheduler and two worker processes, on 127.0.0.1."""

import json
import socket
import sys
from pathlib import Path

import dask
import pytest
from distributed import Client, LocalCluster

from textdet2.cli.main import main
from textdet2.cluster import client as client_module
from textdet2.cluster.client import ClusterReader

# Runs in each worker. It dies on opening a fatal file, and on the first opening of a flaky one.
PRELOAD = """
import os, sys

def watch(event, arguments):
    path = str(arguments[0]) if event == "open" else ""
    if path.endswith("words.txt") and os.path.isdir(path + ".loads"):
        open(f"{path}.loads/{os.getpid()}-{len(os.listdir(path + '.loads'))}", "w").close()
    if path.endswith("flaky.png") and not os.path.exists(path + ".struck"):
        open(path + ".struck", "w").close()
        os.kill(os.getpid(), 9)
    if path.endswith("fatal.png"):
        os.kill(os.getpid(), 9)

def dask_setup(worker):
    sys.addaudithook(watch)
"""


@pytest.fixture(scope="module")
def address(reader, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    (folder / "watch.py").write_text(PRELOAD)
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),  # Restarts take seconds.
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            preload=[str(folder / "watch.py")],
            local_directory=folder,
        ) as cluster,
    ):
        yield cluster.scheduler_address


@pytest.fixture
def numbers(address, tmp_path, monkeypatch, print_text):
    """Pictures of numbers, in a current folder that is not the workers'."""
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    numbers = [str(number) for number in range(4071, 4081)]
    for number in numbers:
        print_text(number, size=24).save(f"in/{number}.png")
    return numbers


def texts(lines):
    pages = map(json.loads, lines.splitlines())
    return [page.get("error") or " ".join(word["text"] for word in page["words"]) for page in pages]


def test_the_output_is_a_local_runs(address, numbers, print_text, write_video, capsys):
    print_text("First").save(
        "scan.pdf", save_all=True, append_images=[print_text("Second")], resolution=200
    )
    write_video([print_text("Harbour")] * 3)
    Path("in/4075-empty.png").touch()
    Path("words.txt").write_text("HARBOUR")
    command = ["spot", "in", "scan.pdf", "clip.mp4", "scan.pdf", "--lexicon", "words.txt"]
    local = main(command), capsys.readouterr()
    assert local[0] == 1 and "0:00:00.500  HARBOUR" in local[1].out

    Path("words.txt.loads").mkdir()
    assert (main([*command, "--scheduler", address]), capsys.readouterr()) == local
    loaders = [path.name.split("-")[0] for path in Path("words.txt.loads").iterdir()]
    assert len(loaders) == len(set(loaders)) == 2  # Each worker made its `Reader` once.


def test_resume_and_given_polygons(address, numbers, print_text):
    assert main(["detect", "in", "--format", "jsonl", "--output", "outlines"]) == 0
    options = ["--format", "jsonl", "--output", "out", "--polygons", "outlines", "--resume"]
    assert main(["spot", "in/4071.png", *options]) == 0
    print_text("9999", size=24).save("in/4071.png")  # It would show if the image were read again.
    assert main(["spot", "in", *options, "--scheduler", address]) == 0
    assert texts(Path("out").read_text()) == numbers


def test_only_a_window_of_files_is_in_hand(address, numbers):
    files = iter(["missing.png"] * 100_000)
    with Client(address) as client:
        [first] = next(ClusterReader(client).map(files))
    assert first.error == "missing.png: No such file or directory"
    assert len(list(files)) > 99_000


def test_a_workers_failure_to_load_is_one_line(address, numbers, capsys):
    assert main(["spot", "in", "--allow", "☃", "--scheduler", address]) == 1
    assert capsys.readouterr().err.startswith("textdet2: on a worker: the model's charset lacks")


def test_a_dead_worker_costs_only_the_file_that_kills_it(address, numbers, print_text, capsys):
    print_text("Flaky").save("in/4072-flaky.png")
    print_text("Fatal").save("in/4078-fatal.png")
    assert main(["spot", "in", "--format", "jsonl", "--scheduler", address]) == 1
    error = "in/4078-fatal.png: each worker that read it died, perhaps for lack of memory"
    expected = [numbers[0], "Flaky", *numbers[1:7], error, *numbers[7:]]
    assert texts(capsys.readouterr().out) == expected
    assert Path("in/4072-flaky.png.struck").exists()


def test_no_scheduler_and_no_extra_are_named(demo_photo, monkeypatch, capsys):
    monkeypatch.setattr(client_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        command = ["spot", str(demo_photo), "--scheduler", f"127.0.0.1:{unused.getsockname()[1]}"]
        assert main(command) == 1
    assert "cannot reach a Dask scheduler at 127.0.0.1" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, client_module.__name__)
    assert main(command) == 1
    assert "textdet2[cluster]" in capsys.readouterr().err
