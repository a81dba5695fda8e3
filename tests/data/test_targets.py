import numpy as np
import pytest
import shapely
from scipy import ndimage

from textdet2.data.annotations import prepare_annotations
from textdet2.data.targets import BiRegTargets
from textdet2.document import Page, Word
from textdet2.io.formats import read_labels
from textdet2.metrics import evaluate
from textdet2.modeling.bireg.loss import BORDER, IGNORED, KERNEL
from textdet2.ops.grouping import group_borders
from textdet2.stages.detect.outlines import trace_words
from textdet2.stages.settings import Settings

SIZE = (128, 256)


def box(left, top, right, bottom):
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def arc(rng):
    angles = rng.uniform(0, 6.3) + np.linspace(0, rng.uniform(1, 3), 6)
    unit = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.concatenate([55 * unit, rng.uniform(20, 38) * unit[::-1]]) + np.array([128, 64])


def decode(maps, settings):
    """The words that a perfect network's maps would give."""
    maps = maps.astype(np.float32).transpose(2, 0, 1)
    kernel = maps[0] == KERNEL
    region = kernel if settings.expression == "msr" else kernel | (maps[0] == BORDER)
    logits = np.where([region, kernel], 10, -10)
    groups = group_borders(np.concatenate([logits, maps[2:]])[None], settings.grouping_rule)
    return trace_words(groups.labels[0], groups.values[0], settings, 0.5)


@pytest.mark.parametrize("seed", range(6))
def test_maps_agree_with_shapely(seed):
    polygon = arc(np.random.default_rng(seed))[:: (-1) ** seed]
    maps = BiRegTargets(stride=2)([polygon], [], SIZE).astype(float)
    shape = shapely.polygons(polygon / 2)
    thickness = shape.area / shape.length
    centres = np.stack(np.mgrid[:64, :128][::-1], axis=2) + 0.5
    cells = shapely.points(centres)
    depth = shapely.distance(shape.exterior, cells) * np.where(shape.contains(cells), 1, -1)
    expected = (depth > -0.44 * thickness) * 1 + (depth > 0.64 * thickness)
    assert (maps[..., 0] != expected).sum() < 0.01 * (expected > 0).sum()

    word, border = maps[..., 0] > 0, maps[..., 0] == BORDER
    moved = shapely.points((centres + maps[..., 2:4])[word])
    assert shapely.distance(shape.exterior, moved).max() < 0.07
    np.testing.assert_allclose(np.hypot(*maps[word][:, 2:4].T), abs(depth[word]), atol=0.07)
    kernel = shape.buffer(-0.64 * thickness)
    gaps = shapely.distance(kernel, cells[border])
    reached = shapely.points(centres[border] + gaps[:, None] * maps[border][:, 4:])
    assert shapely.distance(kernel, reached).max() < 0.3


def test_without_expansion_the_region_is_the_outline():
    classes = BiRegTargets(2, expand=1.0)([box(20, 20, 120, 60)], [], SIZE)[..., 0]
    assert (classes > 0).sum() == 50 * 20


def test_a_neck_does_not_split_the_kernel():
    top = np.array([[10, 20], [80, 20], [80, 46], [120, 46], [120, 20], [190, 20]], float)
    dumbbell = np.concatenate([top, (top * [1, -1] + [0, 104])[::-1]])
    assert ndimage.label(BiRegTargets(2)([dumbbell], [], SIZE)[..., 0] == KERNEL)[1] == 1


def test_a_word_too_thin_for_a_kernel_is_ignored_like_a_dont_care():
    classes = BiRegTargets(4)([box(8, 8, 100, 12)], [box(8, 40, 100, 80)], SIZE)[..., 0]
    assert set(np.unique(classes)) == {0, IGNORED}
    assert classes[2, 10] == classes[15, 10] == IGNORED


def test_the_smaller_word_wins_but_its_band_spares_a_kernel():
    large, small = box(20, 20, 220, 100), box(60, 70, 140, 110)
    alone = BiRegTargets(2)([large], [], SIZE)
    for polygons in ([large, small], [small, large]):
        maps = BiRegTargets(2)(polygons, [], SIZE)
        assert (maps[alone[..., 0] == KERNEL, 0] == KERNEL).all()
        assert maps[45, 50, 1] == pytest.approx(np.sqrt(40 * 20), rel=0.01)


@pytest.mark.parametrize("expression", ["bireg", "msr"])
def test_maps_decode_to_their_outline(expression):
    polygon = arc(np.random.default_rng(0))
    (word,) = decode(BiRegTargets(2)([polygon], [], SIZE), Settings(expression=expression))
    truth, found = shapely.polygons(polygon), shapely.polygons(word.polygon)
    assert (truth & found).area / (truth | found).area > 0.85


@pytest.mark.parametrize(("stride", "outline"), [(2, "closing"), (4, "alpha")])
def test_total_text_validation_decodes_back(datasets_root, stride, outline):
    truths, found = read_labels("totaltext_val"), []
    for page in truths:
        scale = 640 / min(page.height, page.width)
        labels = prepare_annotations(page.words, (page.height, page.width), 7)
        labels = labels.transform(np.eye(2, 3) * scale)
        size = round(page.height * scale), round(page.width * scale)
        maps = BiRegTargets(stride)(labels.polygons, labels.ignored, size)
        words = decode(maps, Settings(stride=stride, outline=outline))
        found.append(Page(page.image, words=[Word(word.polygon / scale) for word in words]))
    assert evaluate(truths, found, "iou").hmean >= 0.97
