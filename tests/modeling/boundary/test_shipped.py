import cv2
import numpy as np
import pytest
from detectron2.engine import DefaultPredictor

from textdet2 import Reader, get_config

NAME = "boundary-mobile"
WORDS = ["HOUSE", "COFFEE", "MARKET", "STREET"]


def page(rows, columns):
    """Red words on yellow, and the words."""
    image = np.full((44 * rows + 40, 140 * columns + 40, 3), (255, 240, 120), np.uint8)
    texts = [WORDS[i % len(WORDS)] for i in range(rows * columns)]
    for i, text in enumerate(texts):
        origin = 25 + 140 * (i % columns), 50 + 44 * (i // columns)
        cv2.putText(image, text, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.8, (160, 0, 0), 2, cv2.LINE_AA)
    return image, texts


@pytest.fixture(scope="module")
def reader():
    return Reader(NAME)


def test_the_reader_and_the_stock_predictor_agree(reader):
    image, texts = page(3, 3)
    words = reader(image).words
    instances = DefaultPredictor(get_config(NAME))(image[..., ::-1])["instances"]
    assert [word.text for word in words] == list(instances.pred_texts) == texts
    np.testing.assert_allclose([w.polygon for w in words], list(instances.pred_polygons), atol=0.1)


def test_no_cap_drops_words_on_a_dense_page(reader):
    image, texts = page(40, 10)
    assert len(reader(image).words) == len(texts) == 400


def test_options_mean_what_they_do_for_every_model(reader):
    image, _ = page(1, 2)
    assert reader(image, lexicon=["Harbour", "Coffee"]).text == "HOUSE Coffee"
    assert reader(image, allow="cofe").text == "coffee"


def test_a_batch_equals_single_images(reader):
    images = [page(2, 2)[0], page(1, 3)[0], page(2, 2)[0][..., ::-1]]
    for image, result in zip(images, reader.map(images), strict=True):
        alone = reader(image)
        assert result.text == alone.text != ""
        np.testing.assert_allclose(
            *([w.polygon for w in r.words] for r in (result, alone)), atol=0.01
        )


def test_a_setting_that_it_cannot_use_is_named(caplog):
    DefaultPredictor(get_config(NAME, ["INFERENCE.REACH", 5.0]))
    assert "no use for INFERENCE.REACH" in caplog.text


def test_a_blank_image_has_no_words(reader):
    assert reader(np.full((200, 300, 3), 255, np.uint8)).words == []
