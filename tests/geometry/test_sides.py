import numpy as np
import pytest
import shapely

from textdet2.geometry.sides import split_sides

BOX = np.array([[0, 0], [60, 0], [60, 10], [0, 10]], dtype=float)


def arch(count, sweep=2.0, radius=100.0, height=25.0):
    """Top and bottom of an arched word, both left to right."""
    angles = np.linspace(-sweep / 2, sweep / 2, count)
    rays = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
    return rays * (radius + height), rays * radius


def resample(line, k):
    spots = shapely.LineString(line).interpolate(np.linspace(0, 1, k), normalized=True)
    return shapely.get_coordinates(spots)


def test_points_are_even_and_include_both_ends():
    top, bottom = [[0, 0], [0, 0], [6, 0], [6, 6]], [[0, 2], [4, 2], [4, 6], [4, 6]]
    points, _ = split_sides(top + bottom[::-1], k=4)
    np.testing.assert_allclose(points[:4], [[0, 0], [4, 0], [6, 2], [6, 6]], atol=1e-9)


@pytest.mark.parametrize("start", range(4))
def test_clockwise_quadrilateral_keeps_its_order(start):
    quad = np.roll(BOX, -start, axis=0)
    points, ordered = split_sides(quad, k=2)
    assert ordered
    np.testing.assert_allclose(points, quad[[0, 1, 3, 2]])


@pytest.mark.parametrize(
    ("polygon", "letters"), [(np.roll(BOX, 1, axis=0), 6), (BOX[::-1], 1), (BOX[[0, 1, 3, 2]], 1)]
)
def test_wrong_corner_wrong_winding_and_bow_tie_fall_back_on_shape(polygon, letters):
    points, ordered = split_sides(polygon, k=2, letters=letters)
    assert not ordered
    np.testing.assert_allclose(points, BOX[[0, 1, 3, 2]])


@pytest.mark.parametrize("sweep", [0.8, 2.0, 3.5])
@pytest.mark.parametrize(("above", "below"), [(3, 3), (4, 3), (6, 4), (7, 7), (40, 40)])
def test_any_start_and_winding_gives_the_same_sides(above, below, sweep):
    top, bottom = arch(above, sweep)[0], arch(below, sweep)[1]
    ring = np.concatenate([top, bottom[::-1]])
    expected = np.concatenate([resample(top, 7), resample(bottom, 7)])
    for start in range(len(ring)):
        rolled = np.roll(ring, -start, axis=0)
        points, ordered = split_sides(rolled)
        assert ordered == (start in (0, above))
        np.testing.assert_allclose(points[::-1] if start == above else points, expected, atol=1e-6)
        points, ordered = split_sides(rolled[::-1])
        assert not ordered
        np.testing.assert_allclose(points, expected, atol=1e-6)


def test_repeated_and_collinear_vertices_change_nothing():
    noisy = [[0, 0], [0, 0], [10, 0], [25, 0], [60, 0], [60, 10], [60, 10], [0, 10], [0, 0]]
    points, ordered = split_sides(noisy)
    assert ordered
    np.testing.assert_allclose(points, split_sides(BOX)[0], atol=1e-9)


def test_triangle_runs_from_its_short_edge_to_its_tip():
    points, ordered = split_sides([[0, 0], [80, 5], [0, 10]], k=2)
    assert not ordered
    np.testing.assert_allclose(points, [[0, 0], [80, 5], [0, 10], [80, 5]])


def test_arbitrary_vertices_give_finite_points_within_their_bounds():
    rng = np.random.default_rng(0)
    for _ in range(500):
        polygon = rng.integers(0, rng.choice([1, 2, 4, 50]), (rng.integers(1, 24), 2))
        points, _ = split_sides(polygon)
        assert points.shape == (14, 2)
        assert (points >= polygon.min(axis=0) - 1e-9).all()
        assert (points <= polygon.max(axis=0) + 1e-9).all()
