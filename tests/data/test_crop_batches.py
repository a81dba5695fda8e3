from dataclasses import replace

import numpy as np
import pytest

from textdet2 import InputError
from textdet2.data.annotations import prepare_annotations
from textdet2.data.crop_batches import RecognizerBatches, RectifierBatches
from textdet2.data.cutouts import MAX_HEIGHT, Cutout, cut_lines
from textdet2.data.photometric import Photometric
from textdet2.data.scenes import Scene, Trust
from textdet2.document import Word
from textdet2.geometry.boxes import whole_image
from textdet2.geometry.crops import BOX_CONTEXT, crop_word
from textdet2.geometry.points import default_points, frame_points, word_size
from textdet2.stages.settings import Settings
from textdet2.text.charset import Charset

CHARSET = Charset.load("ascii")
EXACT = Photometric(), 0.0, 0.0, 0.0
RAMP = np.dstack([*np.mgrid[:200, :250][::-1], np.zeros((200, 250))]).astype(np.uint8)


class Listed:
    def __init__(self, *words):
        self.words = words

    def draw(self, rng):
        return self.words[rng.integers(len(self.words))]


def cutout(text, length=120.0, **changes):
    frame = np.array([[125, 100], [0.96 * length, 0.28 * length], [-8.4, 28.8]], np.float32)
    return replace(Cutout(RAMP, frame_points(frame, 7)[None], [text], np.ones((1, 2))), **changes)


def read_batch(*words, size=4, groups=(1,), charset=CHARSET, **settings):
    batches = RecognizerBatches(*EXACT, charset, groups, (1, 1), Settings(**settings))
    return batches.draw(Listed(*words), size, np.random.default_rng(0))[0]


def texts_of(batch, charset=CHARSET):
    return [
        charset.decode(row.tolist())
        for row in batch["word_classes"].split(batch["word_lengths"].tolist())
    ]


def row(*entries):
    """A scene of 20-pixel words in a row, each given by its left, its right and its text."""
    words = [
        Word(whole_image(right - left, 20) + np.array([left, 90]), text, ignore=text == "###")
        for left, right, text in entries
    ]
    return Scene((200, 250), prepare_annotations(words, (200, 250), 7), lambda reduction: RAMP)


def test_a_cutout_shows_the_same_word_at_a_bounded_size():
    polygon = np.array([[40.0, 50], [200, 60], [195, 150], [35, 140]])
    labels = prepare_annotations([Word(polygon, "a")], (200, 250), 7)
    (word,) = cut_lines(Scene((200, 250), labels, lambda reduction: RAMP))
    assert word_size(word.points[0])[1] == pytest.approx(MAX_HEIGHT, abs=1)
    small, full = (
        crop_word(word.image, word.points[0], 32, 64),
        crop_word(RAMP, labels.points[0], 32, 64),
    )
    assert np.abs(small.astype(int) - full).max() <= 2


@pytest.mark.parametrize(
    ("middle", "lines"),
    [
        ((58, 90, "b"), [["a", "b", "c"]]),
        ((51, 90, "b"), [["a"], ["b", "c"]]),  # They may be pieces of one word.
        ((58, 90, None), [["a"], [None], ["c"]]),
        ((56, 66, "###"), [["a"], ["c"]]),
    ],
)
def test_word_labels_become_lines_unless_something_is_in_the_way(middle, lines):
    cutouts = cut_lines(row((10, 50, "a"), middle, (98, 130, "c")), max_gap=3)
    assert sorted((cutout.texts for cutout in cutouts), key=str) == sorted(lines, key=str)


@pytest.mark.parametrize(("link_gap", "shows_more"), [(1.6, False), (0.0, True)])
def test_only_a_recognizer_of_words_is_shown_unlabelled_neighbours(link_gap, shows_more):
    (word,) = cut_lines(row((60, 120, "word"), (125, 160, "###")))
    (crops,) = read_batch(word, size=30, link_gap=link_gap, end_margin=0.7)["word_crops"]
    assert crops[:, 0].min() < 48
    assert (crops[:, 0].max() > 130) == shows_more


def test_other_scripts_and_some_upside_down_text_are_unknown():
    charset = Charset.load("latin-extended")
    batch = read_batch(
        cutout("да “ﬁne”"), cutout("Harbour"), cutout("9660"), size=400, charset=charset
    )
    texts = texts_of(batch, charset)
    turned = "\ufffdnoq\ufffd\ufffdH"
    assert set(texts) == {'\ufffda "fine"', "Harbour", "9660", turned}
    assert texts.count(turned) < 15


def test_groups_go_from_narrow_to_wide_with_their_labels():
    batch = read_batch(cutout("a", 30), cutout("longer", 200), size=40, groups=(1, 1, 1, 1))
    narrow, _, _, wide = batch["word_crops"]
    assert len(narrow) == len(wide) == 10
    assert narrow.shape[-1] < wide.shape[-1]
    assert batch["word_lengths"].tolist() == sorted(batch["word_lengths"].tolist())


@pytest.mark.parametrize(
    ("trust", "text"), [(Trust(), "It's"), (Trust(False), "IT'S"), (Trust(False, False), "ITS")]
)
def test_labels_keep_only_what_the_dataset_can_be_trusted_for(trust, text):
    batch = read_batch(cutout("It's", trust=trust), cutout("да"), cutout(None), size=3)
    assert CHARSET.decode(batch["word_classes"].tolist()) == 3 * text
    assert batch["word_lengths"].tolist() == 3 * [len(text)]


def test_no_readable_word_is_an_error_and_not_a_hang():
    with pytest.raises(InputError, match="no usable words"):
        read_batch(cutout("да"))


@pytest.mark.parametrize("length", [120, 15])
def test_the_rectifiers_targets_point_at_the_word_in_its_crop(length):
    word = cutout("word", length)
    batches = RectifierBatches(Photometric(), 0.03, 0.0, 0.02)
    (batch,) = batches.draw(Listed(word), 12, np.random.default_rng(0))
    turns = batch["box_turns"].numpy()
    assert set(turns) == ({0, 2} if length > 30 else {1, 3})
    unit = (batch["box_offsets"].numpy() + default_points(7)[turns]) / BOX_CONTEXT[1:, 0]
    for crop, (x, y) in zip(batch["box_crops"], (unit[:, 1] + 0.5) * [128, 64], strict=True):
        np.testing.assert_allclose(crop[:2, int(y), int(x)], word.points[0, 1], atol=2)
