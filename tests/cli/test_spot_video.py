import json
from pathlib import Path

import pytest
from PIL import Image

from textdet2.cli.main import main
from textdet2.errors import InputError

TEXTS = ["Gate 4071", "Gate 4077", "Harbour"]
TRANSCRIPT = """==> in/clip.mp4 <==
0:00:00.000 - 0:00:00.750  Gate 4071
0:00:01.000 - 0:00:01.750  Gate 4077
0:00:02.000 - 0:00:02.750  Harbour
"""


@pytest.fixture(autouse=True)
def clip(tmp_path, monkeypatch, write_video, print_text, reader):
    """A second of each text."""
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    frames = [Image.new("RGB", (320, 128), "white") for _ in TEXTS]
    for frame, text in zip(frames, TEXTS, strict=True):
        frame.paste(print_text(text))
    return write_video([frame for frame in frames for _ in range(4)], "in/clip.mp4")


def records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_map_gives_each_picture_at_its_first_time_and_its_last(reader, clip, print_text):
    *frames, photo = reader.map([clip, print_text("Market")], frame_rate=2)
    assert [frame.time for frame in frames] == [0, 0.5, 1, 1.5, 2, 2.75]
    assert [frame.text for frame in frames] == [text for text in TEXTS for _ in range(2)]
    assert [frame.words[-1].track for frame in frames] == [0, 0, 1, 1, 2, 2]
    assert frames[-1].draw().size == (320, 128)
    assert (photo.text, photo.time, photo.words[0].track) == ("Market", None, None)
    with pytest.raises(InputError, match="frame rate must be above 0"):
        next(reader.map([clip], frame_rate=0))


def test_a_folders_videos_are_read_if_alone_or_asked_for(print_text, capsys):
    assert main(["spot", "in"]) == 0
    assert capsys.readouterr() == (TRANSCRIPT, "")
    print_text("Market").save("in/photo.png")
    assert main(["spot", "in"]) == 0
    out, err = capsys.readouterr()
    assert out == "Market\n" and "add --videos" in err
    for _ in range(2):
        assert main(["spot", "in", "--videos", "--output", "out", "--resume"]) == 0
        assert Path("out").read_text() == f"{TRANSCRIPT}\n==> in/photo.png <==\nMarket\n"
    assert main(["spot", "in/photo.png", "--output", "in/clip.mp4"]) == 1


def test_a_cut_video_keeps_its_frames_and_is_resumed_once_whole(clip, capsys):
    whole, command = clip.read_bytes(), ["spot", "in", "--format", "jsonl", "--output", "out"]
    clip.write_bytes(whole[:-200])
    assert main(command) == 1
    assert "clip.mp4: the video is damaged or cut short" in capsys.readouterr().err
    *before, failure = records("out")
    assert before and "error" in failure

    clip.write_bytes(whole)
    assert [main([*command, "--resume", "--draw", "drawn"]) for _ in range(2)] == [0, 0]
    after = records("out")
    assert after[: len(before)] == before and after[-1]["time"] == 2.75
    tracks = {(frame["words"][-1]["track"], frame["words"][-1]["text"]) for frame in after}
    assert len(dict(tracks)) == len(tracks) and {*dict(tracks).values()} == {
        "4071",
        "4077",
        "Harbour",
    }
    assert len(list(Path("drawn").iterdir())) == len(after)
