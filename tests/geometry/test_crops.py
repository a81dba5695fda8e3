import numpy as np
import pytest

from textdet2.geometry.boxes import image_frame
from textdet2.geometry.crops import crop_word, resize
from textdet2.geometry.points import frame_points


def test_a_crop_of_the_whole_image_is_the_image():
    image = np.random.default_rng(0).integers(0, 256, (32, 96, 3), np.uint8)
    crop = crop_word(image, frame_points(image_frame(32, 96), 7), 32, 96)
    np.testing.assert_array_equal(crop, image)


@pytest.mark.parametrize("radius", [40, 130, 450])
def test_samples_lie_on_the_band_at_any_reduction(radius):
    coordinates = np.dstack(np.mgrid[:1200, :1200][::-1]).astype(np.float32) + 0.5
    angles = np.linspace(-2.4, -0.7, 40)
    arc = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    points = 600 + radius * np.concatenate([arc, 0.6 * arc])
    turns, down = -2.4 + 1.7 * (np.arange(64) + 0.5) / 64, (np.arange(32)[:, None, None] + 0.5) / 32
    expected = 600 + radius * (1 - 0.4 * down) * np.stack([np.cos(turns), np.sin(turns)], axis=1)
    np.testing.assert_allclose(crop_word(coordinates, points, 32, 64), expected, atol=0.25)


@pytest.mark.parametrize("factor", [4, 8, 11])
def test_fine_stripes_become_grey(factor):
    image = np.zeros((32 * factor, 128 * factor, 3), np.uint8)
    image[:, ::2] = 255
    crop = crop_word(image, frame_points(image_frame(*image.shape[:2]), 7), 32, 128)
    assert np.abs(crop.astype(int) - 128).max() <= 3
    assert np.abs(resize(image, 32, 128).astype(int) - 128).max() <= 3


@pytest.mark.parametrize(
    "frame", [image_frame(8, 40_000), image_frame(8, 40) - [[900], [0], [0]], np.zeros((3, 2))]
)
def test_long_outside_and_empty_words_still_crop(frame):
    image = np.full((8, 40_000, 3), 77, np.uint8)
    assert (crop_word(image, frame_points(frame, 7), 32, 128) == 77).all()
