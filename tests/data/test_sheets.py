from types import SimpleNamespace

import numpy as np
import pytest

from textdet2.data.augmentation import ViewSampler
from textdet2.data.cutouts import Cutout
from textdet2.data.mapper import TextMapper
from textdet2.data.sheets import WIDTH, WordSheets, pack
from textdet2.geometry.boxes import image_frame
from textdet2.geometry.crops import crop_word
from textdet2.geometry.points import frame_points, word_size


def draw_bar(rng):
    """A word whose top left quarter has the red value that its text names, or one with no text."""
    red, width = int(rng.integers(100)), 2 * int(rng.integers(10, 400))
    image = np.zeros((32, width, 3), np.uint8)
    image[:16, : width // 2, 0] = red
    text = str(red) if rng.random() < 0.8 else None
    return Cutout(image, frame_points(image_frame(32, width), 7)[None], [text], np.ones((1, 2)))


@pytest.mark.parametrize("seed", range(3))
def test_each_words_points_frame_its_own_unmirrored_picture(seed):
    mapper = TextMapper(ViewSampler(rotation=30, rotation_prob=1, shear=0.1, flip_prob=0.5))
    sheets = WordSheets(SimpleNamespace(draw=draw_bar), mapper, count=20, text_height=(16, 40))
    (sample,) = sheets(np.random.default_rng(seed))
    image, words = sample["image"].permute(1, 2, 0).numpy(), sample["instances"]

    assert sample["reading_only"] and len(words) == 20
    assert word_size(words.gt_points.numpy())[1].max() <= 40.01
    for points, text in zip(words.gt_points.numpy(), words.gt_texts, strict=True):
        red = int(crop_word(image, points, 32, 128)[8, 32, 0])
        assert int(text) in (red, 255 - red)


@pytest.mark.parametrize("seed", range(5))
def test_packed_tiles_stay_apart_and_inside(seed):
    sizes = np.random.default_rng(seed).integers(1, (128, WIDTH // 2), (60, 2))
    corners, height = pack([tuple(size) for size in sizes])
    cover = np.zeros((height, WIDTH), int)
    for (x, y), (rows, columns) in zip(corners, sizes, strict=True):
        cover[y : y + rows, x : x + columns] += 1
    assert cover.max() == 1
    assert cover.sum() == sizes.prod(axis=1).sum()
    assert cover.mean() > 0.6
