import cv2
import numpy as np
import pytest
from PIL import Image

from textdet2 import InputError
from textdet2.data.augmentation import ViewSampler, warp
from textdet2.data.catalog import register_pages
from textdet2.data.mapper import TextMapper
from textdet2.data.photometric import Photometric
from textdet2.data.scenes import LabelledScenes
from textdet2.document import Page, Word
from textdet2.text.charset import Charset

WIDTH, HEIGHT = 501, 403
BOXES = [(60, 40, 220, 100), (260, 200, 440, 270), (40, 300, 200, 360)]
CROP = (96, 128)


def corners(left, top, right, bottom):
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def open_scene(path, size=(WIDTH, HEIGHT), words=None):
    if words is None:
        words = [Word(corners(*box), str(i), ignore=i == 2) for i, box in enumerate(BOXES)]
    register_pages("mapper_test", [Page(str(path), *size, words)])
    return LabelledScenes("mapper_test", 7, Charset.load("ascii"))[0]


@pytest.fixture(params=["png", "jpg"])
def ramp(request, tmp_path):
    """An image whose red and green are half of each pixel's x and y."""
    x, y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT) + 0.5)
    path = tmp_path / f"ramp.{request.param}"
    dither = np.random.default_rng(0).random((HEIGHT, WIDTH, 3))
    pixels = (np.dstack([x / 2, y / 2, 0 * x]) + dither).astype(np.uint8)
    Image.fromarray(pixels).save(path, quality=100, subsampling=0)
    return path


@pytest.mark.parametrize("scale_by", ["image", "text", "patch", "fit"])
def test_points_follow_their_pixels_through_every_view(ramp, scale_by):
    scene = open_scene(ramp)
    views = ViewSampler(
        CROP, scale_by, (60, 200), (8, 30), (210, 400), aspect=1.3, shear=0.2, rotation=40,
        rotation_prob=0.7, turn_prob=0.3, candidates=2,
    )  # fmt: skip
    rng, errors = np.random.default_rng(0), []
    for _ in range(25):
        image, labels = TextMapper(views).augment(scene, rng)
        for text, points in zip(labels.texts, labels.points, strict=True):
            if text is not None:
                x, y = points[3] - 0.5  # the middle of the top side
                seen = cv2.getRectSubPix(image.astype(np.float32), (1, 1), (x, y))[0, 0, :2]
                errors.append(2 * seen - scene.labels.points[int(text), 3])
    assert len(errors) > 10
    assert np.abs(np.mean(errors, axis=0)).max() < 1  # An eighth of a pixel of the smallest view.
    assert np.median(np.abs(errors)) < 1.5


def test_warping_keeps_pixel_centres_at_halves():
    centres = np.dstack(np.mgrid[:40, :40][::-1]).astype(np.float32) + 0.5
    view = np.array([[0.3, 0.1, -2], [-0.1, 0.4, 0]])
    sources = warp(centres, view, (8, 8))[2:, 2:]
    np.testing.assert_allclose(sources @ view[:, :2].T + view[:, 2], centres[2:8, 2:8], atol=0.02)


def test_a_patch_never_cuts_a_word(ramp):
    mapper = TextMapper(ViewSampler(CROP, "patch", patch_side=(210, 400)), min_visible=0)
    scene, rng = open_scene(ramp), np.random.default_rng(0)
    seen = {tuple(mapper.augment(scene, rng)[1].texts) for _ in range(60)}
    assert seen == {("0",), ("1",), ("0", "1")}


def test_scaling_by_text_gives_a_word_the_chosen_height(ramp):
    mapper = TextMapper(ViewSampler(CROP, "text", text_height=(20, 20), on_text_prob=1))
    scene, rng = open_scene(ramp), np.random.default_rng(0)
    for _ in range(10):
        assert np.isclose(mapper.augment(scene, rng)[1].heights, 20).any()


@pytest.mark.parametrize("words", [None, []])
def test_a_sample_has_every_field_with_or_without_words(ramp, words):
    mapper = TextMapper(ViewSampler(CROP, "fit"), Photometric(0.4, 1.0))
    sample = mapper(open_scene(ramp, words=words), np.random.default_rng(0))
    count = 2 if words is None else 0
    instances = sample["instances"]
    assert sample["image"].shape == (3, *CROP)
    assert len(sample["ignore_polygons"]) == count // 2
    assert instances.gt_points.shape == (count, 14, 2)
    assert instances.gt_texts.tolist() == ["0", "1"][:count]
    assert instances.gt_boxes.tensor.shape == (count, 4)


def test_labels_for_an_image_of_another_size_are_refused(ramp):
    with pytest.raises(InputError, match=r"ramp\..*another size"):
        open_scene(ramp, size=(HEIGHT, WIDTH)).pixels(2)
