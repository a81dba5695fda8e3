import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from textdet2 import InputError, Reader
from textdet2.pipeline import Pipeline
from textdet2.stages.detect import Outline

DEMO_TEXT = "HARBOUR COFFEE\nSince 1987\nROASTERS\nEspresso $2.80"


def test_reads_curved_text_in_lines(reader, demo_photo):
    page = reader(demo_photo)
    assert page.text == DEMO_TEXT
    record = json.loads(json.dumps(page.to_dict()))
    assert (record["image"], record["width"], record["height"]) == (str(demo_photo), 900, 500)
    assert list(record["words"][0]) == ["polygon", "score", "text", "text_score", "line", "block"]
    assert page.draw().size == (900, 500)


def test_detect_gives_no_text(reader, demo_photo):
    assert [word.text for word in reader.detect(demo_photo).words] == [None] * 7


@pytest.mark.parametrize("text", ["Harbour", "7", "the market opens at 9:30"])
def test_recognize(reader, print_text, text):
    (word,) = reader.recognize(print_text(text, margin=0.15)).words
    assert word.text == text


def test_a_word_reads_the_same_alone_or_in_a_batch(reader, demo_photo):
    polygons = [word.polygon for word in reader(demo_photo).words][::-1]
    together = reader.read(demo_photo, polygons).words
    assert [word.text for word in together] == DEMO_TEXT.split()[::-1]
    for polygon, word in zip(polygons, together, strict=True):
        (alone,) = reader.read(demo_photo, [polygon]).words
        assert (alone.text, alone.text_score) == (
            word.text,
            pytest.approx(word.text_score, abs=0.01),
        )
        np.testing.assert_array_equal(alone.polygon, polygon)


def test_lexicon_allow_and_size(print_text):
    assert Reader(lexicon=["HARBOUR", "Marker"])(print_text()).text == "HARBOUR Market"
    assert Reader(allow="0123456789").recognize(print_text("2O19", margin=0.1)).text == "2019"
    assert Reader(size=32)(print_text(size=14, margin=20)).words == []


def test_threads_share_a_reader(reader, print_text):
    texts = [f"Platform {number}" for number in range(20, 36)]
    images = [print_text(text, 24 + 3 * i) for i, text in enumerate(texts)]
    with ThreadPoolExecutor(4) as pool:
        assert [page.text for page in pool.map(reader, images)] == texts


def test_map_reads_every_page_and_goes_on_after_errors(reader, print_text, tmp_path):
    tiff = tmp_path / "scan.tif"
    print_text("First").save(tiff, save_all=True, append_images=[print_text("Second")])
    results = list(reader.map([tiff, tmp_path / "absent.png", print_text()]))
    assert [(r.page, r.text) for r in results] == [
        (1, "First"),
        (2, "Second"),
        (None, ""),
        (None, "Harbour Market"),
    ]
    assert "absent.png" in results[2].error
    assert results[1].draw().size == print_text("Second").size
    with pytest.raises(InputError, match="2 pages"):
        reader(tiff)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "nothing"},
        {"size": 1},
        {"threads": 0},
        {"allow": "Ж"},
        {"runtime": "abacus"},
        {"device": "abacus"},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Reader(**options)


@pytest.mark.parametrize("polygon", [[1, 2, 3], [[0, 0], [1, 1]], [[0, 0], [1, 1], [np.nan, 2]]])
def test_bad_polygons_are_refused(reader, demo_photo, polygon):
    with pytest.raises(InputError, match="polygon"):
        reader.read(demo_photo, [polygon])


@pytest.mark.parametrize("degrees", [-35, 25])
def test_recognize_a_slanted_word_in_an_upright_crop(reader, print_text, degrees):
    crop = print_text("Lighthouse", margin=0.2).rotate(degrees, expand=True, fillcolor="white")
    assert reader.recognize(crop).text == "Lighthouse"


@pytest.mark.parametrize("line", ["Gate 7", "Signed project sheets go to us", "1 COPY TO EACH"])
def test_recognize_keeps_both_ends_of_a_line(reader, print_text, line):
    assert reader.recognize(print_text(line, size=20, margin=0.15)).text == line


def test_words_that_are_outlined_as_one_come_apart(reader, print_text, monkeypatch):
    image = print_text("1234 5678")
    right, bottom = image.width - 36, image.height - 36
    outline = np.array([[36, 36], [right, 36], [right, bottom], [36, bottom]], np.float32)
    monkeypatch.setattr(Pipeline, "_search", lambda *_: [[Outline(outline, 0.9)]])
    for words in (reader(image).words, Reader(allow="0123456789")(image).words):
        assert [word.text for word in words] == ["1234", "5678"]
        assert words[0].polygon[:, 0].max() == pytest.approx(image.width / 2, abs=15)


def test_a_lexicon_leaves_clear_words_and_their_marks(reader, print_text):
    image, lexicon = print_text("Garden, 12346 hotel"), ["Garden", "12345", "total"]
    assert reader(image, lexicon=lexicon).text == "Garden, 12346 hotel"


@pytest.mark.parametrize("task", ["spot", "recognize"])
def test_a_forbidden_mark_does_not_join_digits(reader, print_text, task):
    (page,) = reader.map([print_text("12.50", margin=0.2)], task, allow="0123456789")
    assert page.text == "12 50"


def test_options_of_one_call_do_not_outlast_it(reader, print_text):
    assert reader(print_text("Gate 7"), allow="7").text == "7"
    assert reader(print_text("Gate 7")).text == "Gate 7"
    with pytest.raises(TypeError, match="lexikon"):
        reader(print_text(), lexikon=["a"])


def test_a_reader_is_pickled_with_its_options_and_without_its_weights(print_text):
    pickled = pickle.dumps(Reader(lexicon=["HARBOUR"]))
    assert len(pickled) < 10_000
    assert pickle.loads(pickled)(print_text()).text == "HARBOUR Market"


@pytest.mark.parametrize("runtime", ["torch", "openvino-fp32"])
def test_batched_results_equal_single_ones(runtime, print_text, demo_photo):
    reader = Reader(runtime=runtime, size=160)
    images = [print_text("Platform 12"), demo_photo, print_text("Platform 47"), print_text("Exit")]
    for image, page in zip(images, reader.map(images), strict=True):
        alone = reader(image)
        assert page.text == alone.text != ""
        for ours, theirs in zip(page.words, alone.words, strict=True):
            np.testing.assert_allclose(ours.polygon, theirs.polygon, atol=0.01)
            assert ours.text_score == pytest.approx(theirs.text_score, abs=1e-4)


def test_map_takes_frames_from_one_reused_array(reader, print_text):
    def frames():
        frame = np.empty((120, 300, 3), np.uint8)
        for text in ("101", "202", "303"):
            frame[:] = print_text(text).resize((300, 120))
            yield frame

    assert [page.text for page in reader.map(frames())] == ["101", "202", "303"]
