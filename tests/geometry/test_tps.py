import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator

from textdet2.geometry.points import frame_points, word_size
from textdet2.geometry.tps import CONTROL_ASPECT, control_points, extend_word, slice_word, tps_grid


@pytest.mark.parametrize(("k", "height", "width"), [(2, 4, 8), (7, 32, 128), (10, 8, 5)])
def test_matches_scipy(k, height, width):
    controls = control_points(k)
    points = 40 * controls + np.random.default_rng(k).normal(0, 5, controls.shape)
    rows, columns = np.divmod(np.arange(height * width), width)
    pixels = np.stack([CONTROL_ASPECT * (columns + 0.5) / width, (rows + 0.5) / height], axis=1)
    expected = RBFInterpolator(controls, points, kernel="thin_plate_spline")(pixels)
    np.testing.assert_allclose(
        tps_grid(points, height, width).reshape(2, -1).T, expected, atol=1e-3
    )


def test_slices_of_an_arc_stay_on_it():
    angles = np.linspace(-0.8, 0.8, 7)
    arc = np.concatenate([r * np.stack([np.sin(angles), -np.cos(angles)], 1) for r in (120, 90)])
    np.testing.assert_allclose(slice_word(arc, 0, 1), arc, atol=1e-3)
    starts, ends = np.sort(np.random.default_rng(0).uniform(-0.05, 1.05, (2, 50)), axis=0)
    x, y = slice_word(arc, starts, ends).transpose(2, 0, 1)
    np.testing.assert_allclose(np.hypot(x, y), np.tile(np.repeat([120, 90], 7), (50, 1)), atol=3)
    np.testing.assert_allclose(np.arctan2(x, -y)[:, 0], 1.6 * starts - 0.8, atol=0.02)


@pytest.mark.parametrize(
    ("before", "after", "left", "right"),
    [(0.5, 0.0, -10, 90), (0.0, -1.0, 0, 70), (-9, -9, 30, 60)],
)
def test_a_word_grows_by_its_height_and_never_shrinks_away(before, after, left, right):
    points = extend_word(frame_points(np.array([[45.0, 0], [90, 0], [0, 20]]), 7), before, after)
    np.testing.assert_allclose(points[:7, 0], np.linspace(left, right, 7), atol=1e-3)
    assert word_size(points)[1] == pytest.approx(20)
