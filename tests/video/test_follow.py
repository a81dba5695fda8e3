"""Tracking, on drawn frames whose readings are made up, so that no model decides the outcome."""

import tracemalloc

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from textdet2.document import Page, Word
from textdet2.io.drawing import default_font
from textdet2.io.sources.pages import FrameInfo, LoadedPage
from textdet2.video import transcript
from textdet2.video.follow import follow
from textdet2.video.lines import video_lines

FONT = ImageFont.truetype(default_font().with_name("DejaVuSans.ttf"), 22)
SIZE = 320, 96


def frame(index, shown, read=None, x=60, score=0.85, blur=0.0):
    """A line at `x`, and its words in view. They are read as `read`, in which "_" is a miss."""
    image, words = Image.new("RGB", SIZE, (220, 220, 220)), []
    for text, reading in zip(shown.split(), (read or shown).split(), strict=True):
        (draw := ImageDraw.Draw(image)).text((x, 30), text, "black", FONT)
        left, right = x - 2, x + draw.textlength(text, FONT) + 2
        if reading != "_" and left >= 0 and right <= SIZE[0]:
            box = np.array([[left, 30], [right, 30], [right, 58], [left, 58]], np.float32)
            words.append(Word(box, reading, 0.9, score, line=0))
        x = right + 6
    pixels = cv2.GaussianBlur(np.asarray(image), (0, 0), blur) if blur else np.asarray(image)
    info = FrameInfo(number := 250 * index + 1, None if index else 0)
    return LoadedPage("clip", number, pixels, frame=info), Page("clip", *SIZE, words, number)


def lines_of(frames):
    return [(line.text, line.start, line.end) for line in video_lines(follow(frames))]


def test_the_vote_mends_a_moving_blurred_line_even_in_its_first_frame():
    readings = ["Harhour Mark", "Harbour Market", "Harbour _", "arbour Market", "Harbour Marked"]
    frames = [
        frame(i, "Harbour Market", read, x=10 + 25 * i, blur=i % 3 * 0.7)
        for i, read in enumerate(readings)
    ]
    pages = list(follow(frames))
    assert [page.text for page in pages] == [
        *["Harbour Market"] * 2,
        "Harbour",
        *["Harbour Market"] * 2,
    ]
    assert {word.track for page in pages for word in page.words} == {0}
    assert [page.time for page in pages] == [0, 0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize("blur", [0, 1])
@pytest.mark.parametrize(
    "texts",
    [
        ["1006", "1008", "1009", "1000"],
        ["Score 1", "Score 11", "Score 1.1", "Score -1.1"],
        ["the cat is here", "the car is here", "the can is here"],
        ["Do not enter", "Do not", "Do not go"],
    ],
    ids=lambda texts: texts[0],
)
def test_text_that_changes_is_never_voted_into_one(texts, blur):
    shown = [texts[0], texts[0], *texts]  # The first value has the majority.
    frames = [
        frame(i, text, x=60 + i, score=0.92, blur=blur * (i % 2)) for i, text in enumerate(shown)
    ]
    assert [page.text for page in follow(frames)] == shown
    assert [text for text, *_ in lines_of(frames)] == texts


def test_a_change_does_not_slip_through_a_frame_that_misses_the_word():
    frames = [frame(0, "Gate 16"), frame(1, "Gate 16", "Gate _", blur=2.5)]
    frames += [frame(2, "Gate 18", "Gate _", blur=2.5), frame(3, "Gate 18")]
    assert [text for text, *_ in lines_of(frames)][-1:] == ["Gate 18"]
    assert lines_of(frames)[0][0] == "Gate 16"


def test_two_sure_numbers_are_believed_whatever_the_pixels_say():
    frames = [frame(i, "1006", read, score=0.999) for i, read in enumerate(["1006", "1008"])]
    assert [page.text for page in follow(frames)] == ["1006", "1008"]


def test_a_sure_misreading_of_letters_is_outvoted():
    readings = ["Ferry", "Ferry", "Ferrv", "Ferry"]
    frames = [frame(i, "Ferry", read, score=0.999) for i, read in enumerate(readings)]
    assert lines_of(frames) == [("Ferry", 0, 0.75)]


def test_words_that_are_read_as_one_do_not_vote_on_each_other():
    frames = [frame(i, "New York") for i in range(4)]
    first, second = frames[2][1].words
    first.polygon[1:3], first.text = second.polygon[1:3], "NewYork"
    frames[2][1].words.pop()
    assert [page.text for page in follow(frames)] == ["New York", "New York", "NewYork", "New York"]
    assert len(lines_of(frames)) == 1


def test_a_line_outlasts_a_short_gap_but_not_a_long_one():
    frames = [frame(i, "Open" if i in (0, 3, 12) else "") for i in range(13)]
    assert lines_of(frames) == [("Open", 0, 0.75), ("Open", 3, 3)]


def test_parts_of_a_line_that_are_first_found_apart_become_one_track():
    frames = [frame(0, "Fish andandand Chips", "Fish _ Chips"), frame(1, "Fish andandand Chips")]
    assert lines_of(frames) == [("Fish andandand Chips", 0, 0.25)]


def test_a_ticker_is_one_line_with_all_its_words():
    news = "the ferry to the island leaves at 10 and the bus to the town at 11"
    frames = [frame(i, news, x=200 - 40 * i) for i in range(18)]
    assert [text for text, *_ in lines_of(frames)] == [news]


def test_a_transcript_gives_each_video_its_own_lines():
    clip = [frame(0, "Open"), frame(1, "Open"), frame(2, "Shut")]
    photo = LoadedPage("photo"), Page("photo", words=[Word(np.zeros((4, 2)), "Harbour")])
    lines = "==> clip <==\n0:00:00.000 - 0:00:00.250  Open\n0:00:00.500 - 0:00:00.500  Shut\n"
    text = "".join(transcript.write(follow([*clip, *clip, photo])))
    assert text == f"{lines}\n{lines}\n==> photo <==\nHarbour\n"


def test_memory_does_not_grow_with_the_frames():
    def frames():
        for i in range(160):
            used.append(tracemalloc.get_traced_memory()[0])
            yield frame(i, f"Lap {i // 2}", score=0.999)

    used = []
    tracemalloc.start()
    try:
        assert sum(1 for _ in video_lines(follow(frames()))) == 80
    finally:
        tracemalloc.stop()
    assert max(used[120:]) - max(used[:60]) < 5 * SIZE[0] * SIZE[1]  # five grey frames
