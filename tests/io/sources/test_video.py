import socket
import sys

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw

from textdet2.errors import InputError
from textdet2.io.images import load_image
from textdet2.io.sources import Remainder, frame_time, load_only_page, load_pages

CONTAINERS = {
    **dict.fromkeys(["mp4", "mov", "mkv", "ts", "m2ts", "flv"], "libx264"),
    "webm": "libvpx",
    "avi": "mpeg4",
    "mpg": "mpeg2video",
    "wmv": "wmv2",
}


def pictures(count):
    """Each shows its index as the place of a bright bar, over noise that costs bytes."""
    frames = np.random.default_rng(0).integers(80, size=(count, 32, 320, 3), dtype=np.uint8)
    for index, frame in enumerate(frames):
        frame[:, 4 * index : 4 * index + 4] = 255
    return frames


def index_of(pixels):
    return int(pixels.mean((0, 2)).argmax()) // 4


def indices(video, rate=4):
    return [page.error or index_of(page.pixels) for page in load_pages(video, rate)]


@pytest.mark.parametrize("suffix", CONTAINERS)
def test_frames_are_sampled_at_the_rate_and_can_be_loaded_again(write_video, suffix):
    path = write_video(pictures(60), f"clip.{suffix}", 30, codec=CONTAINERS[suffix])
    pages = list(load_pages(path, 3))
    assert [index_of(page.pixels) for page in pages] == [0, 10, 20, 30, 40, 50, 59]
    times = [frame_time(page.number) for page in pages]
    assert times == pytest.approx([*np.arange(6) / 3, 59 / 30], abs=0.002)
    for page in pages:
        assert np.array_equal(load_image(path, page=page.number), page.pixels)
    assert indices(path, 30) == [*range(60)]


def test_a_frame_that_stays_for_long_is_sampled_whenever_it_came(write_video):
    path = write_video(pictures(5), fps=30, times=[0, 260, 300, 9000, 9010])
    assert indices(path) == [0, 2, 3, 4]


def test_time_goes_on_where_the_stamps_start_again(write_video):
    path = write_video(pictures(8), "clip.ts")
    pages = [page for page in load_pages(2 * path.read_bytes()) if not page.error]
    assert [index_of(page.pixels) for page in pages][-8:] == [*range(8)]
    assert np.diff([page.number for page in pages]).min() == 250


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_the_rotation_tag_is_honoured(write_video, quarters, mirrored):
    stored = np.zeros((32, 64, 3), np.uint8)
    stored[:16, :16] = 255
    path = write_video([stored], prepare=lambda s: s.set_display_rotation(90 * quarters, mirrored))
    shown = np.rot90(stored, quarters)[:, :: -1 if mirrored else 1]
    assert np.array_equal(next(load_pages(path)).pixels > 128, shown > 128)


def test_pixels_are_made_square(write_video):
    path = write_video(
        pictures(1), prepare=lambda s: setattr(s.codec_context, "sample_aspect_ratio", 2)
    )
    assert load_image(path).shape == (32, 640, 3)


def test_a_still_picture_is_one_page_until_one_faint_small_digit_changes(write_video):
    frames = []
    for text in ["10:08", "10:09"]:
        frames += 8 * [frame := Image.new("RGB", (1280, 720), (200, 200, 200))]
        ImageDraw.Draw(frame).text((600, 400), text, (140, 140, 140), font_size=11)
    spans = [(page.number, page.frame.last_number) for page in load_pages(write_video(frames))]
    assert spans == [(1, 1751), (2001, 3751)]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_cut_file_keeps_its_frames_and_can_be_resumed(write_video, suffix):
    path = write_video(pictures(40), f"clip.{suffix}")
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 3 // 4])
    *frames, failure = load_pages(path)
    assert len(frames) > 10 and [index_of(f.pixels) for f in frames] == [*range(len(frames))]
    assert failure.error.startswith(f"{path}: the video is damaged or cut short at ")

    rest = Remainder(path, frozenset(frame.number for frame in frames))
    assert list(load_pages(rest)) == [failure]
    path.write_bytes(whole)
    assert next(load_pages(rest)).number == failure.number
    assert indices(rest) == [*range(len(frames) - 1, 40)]
    assert indices(Remainder(path, frozenset(p.number for p in load_pages(path)))) == []


def test_what_is_not_a_video_is_said_to_be_so(write_video, tmp_path, monkeypatch):
    with av.open(str(sound := tmp_path / "sound.mp4"), "w") as file:
        stream, silence = file.add_stream("aac", 8000), np.zeros((1, 1024), np.float32)
        (frame := av.AudioFrame.from_ndarray(silence, "fltp", "mono")).sample_rate = 8000
        file.mux([*stream.encode(frame), *stream.encode()])
    assert "holds no video" in indices(sound)[0]
    path = write_video(pictures(8), "clip.mov")
    assert "cut short before its index" in indices(path.read_bytes()[:2000])[0]
    with pytest.raises(InputError, match=r"it is a video; read it with `Reader\.map`"):
        load_only_page(path)
    monkeypatch.setitem(sys.modules, "av", None)
    assert "textdet2[video]" in indices(path)[0]


def test_a_playlist_opens_no_other_file_and_no_url(write_video, tmp_path):
    other = write_video(pictures(8), "other.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        for target in (other.name, f"http://127.0.0.1:{server.getsockname()[1]}/other.ts"):
            for name, text in {
                "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{target}\n",
                "list.mp4": f"ffconcat version 1.0\nfile {target}\n",
            }.items():
                (tmp_path / name).write_text(text)
                assert "not an image in a known format" in indices(tmp_path / name)[0]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
