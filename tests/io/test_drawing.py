import numpy as np
import pytest

from textdet2.document import Word
from textdet2.io.drawing import draw_words

BOX = np.array([[0, 0], [70, 0], [70, 20], [0, 20]])
GREY = 200


def draw(size, step, text="Harbour"):
    corners = [(x, y) for y in range(30, 260, step) for x in (10, 90, 170)]
    words = [Word(BOX + corner, text, line=corner[1]) for corner in corners]
    return np.asarray(draw_words(np.full((*size, 3), GREY, np.uint8), words)), corners


@pytest.mark.parametrize(
    ("size", "step", "drawn"),
    [((300, 280), 60, (300, 280)), ((300, 280), 30, (300, 560)), ((300, 400), 24, (600, 400))],
)
def test_no_word_is_covered(size, step, drawn):
    picture, corners = draw(size, step)
    assert picture.shape[:2] == drawn
    for x, y in corners:
        assert (picture[y + 3 : y + 17, x + 3 : x + 67] == GREY).all()


def test_a_dense_pages_texts_take_their_words_places(reader):
    picture, corners = draw((300, 280), 24)
    words = reader(picture[:, 283:]).words
    assert [word.text for word in words] == ["Harbour"] * len(corners)
    np.testing.assert_allclose(
        words[-1].polygon.mean(axis=0), np.add(corners[-1], (32, 10)), atol=4
    )


def test_texts_run_the_way_of_their_words():
    def typeset(polygon):
        words = [Word(polygon + np.array([30, y]), "Harbour") for y in (20, 44, 68)]
        return np.asarray(draw_words(np.zeros((130, 130, 3), np.uint8), words))[:, 133:, 0] < 128

    upright, upside_down = typeset(BOX), typeset(np.roll(BOX, 2, axis=0))
    (y, x), (back_y, back_x) = np.nonzero(upright), np.nonzero(upside_down)
    assert not np.array_equal(upright, upside_down)
    np.testing.assert_allclose(y.mean() - y.min(), back_y.max() - back_y.mean(), atol=0.3)
    np.testing.assert_allclose(x.mean() - x.min(), back_x.max() - back_x.mean(), atol=0.3)


def test_outlines_alone_need_no_second_half():
    assert draw((300, 280), 24, text=None)[0].shape[:2] == (300, 280)


def test_any_outline_can_be_drawn():
    rng = np.random.default_rng(0)
    outlines = [
        rng.integers(-50, 99, (rng.integers(1, 6), 2)) * rng.choice([0, 1, 99]) for _ in range(60)
    ]
    words = [Word(outline, str(rng.choice(["I", "\u0301", "a long text"]))) for outline in outlines]
    assert draw_words(np.zeros((40, 50, 3), np.uint8), words).size == (50, 80)
