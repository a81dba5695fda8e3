import numpy as np
import pytest
import shapely

from textdet2.geometry.polygons import overlaps, polygon_nms, to_shapes

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


def random_quads(seed, count=30):
    rng = np.random.default_rng(seed)
    return rng.uniform(0, 40, (count, 1, 2)) + 20 * SQUARE + rng.normal(0, 5, (count, 4, 2))


def test_degenerate_polygons_become_valid():
    shapes = to_shapes([2 * SQUARE[[0, 2, 1, 3]], SQUARE[:1], SQUARE[[0, 1, 0]], np.zeros((0, 2))])
    assert shapely.is_valid(shapes).all()
    assert shapely.area(shapes).tolist() == [2, 0, 0, 0]


@pytest.mark.parametrize("seed", range(3))
def test_overlaps_equal_all_pairs(seed):
    first, second = to_shapes(random_quads(seed)), to_shapes(random_quads(seed + 9))
    i, j, area = overlaps(first, second)
    dense = np.zeros((30, 30))
    dense[i, j] = area
    np.testing.assert_allclose(dense, shapely.area(shapely.intersection(first[:, None], second)))


@pytest.mark.parametrize("seed", range(3))
def test_nms_equals_the_plain_greedy_rule(seed):
    quads, scores = random_quads(seed), np.random.default_rng(seed).random(30)
    shapes, kept = to_shapes(quads), []
    for i in np.argsort(-scores):
        if all((shapes[i] & shapes[j]).area <= 0.3 * (shapes[i] | shapes[j]).area for j in kept):
            kept.append(i)
    assert polygon_nms(quads, scores, 0.3).tolist() == kept


def test_nms_can_remove_a_fragment_inside_a_word():
    polygons, scores = [10 * SQUARE, SQUARE + 2], np.array([0.9, 0.8])
    assert polygon_nms(polygons, scores, 0.5).tolist() == [0, 1]
    assert polygon_nms(polygons, scores, 0.5, of_smaller=True).tolist() == [0]
    assert len(polygon_nms([], np.zeros(0), 0.5)) == 0
