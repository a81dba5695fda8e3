import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator

from textdet2.geometry.tps import CONTROL_ASPECT, control_points, smooth_points, tps_basis


@pytest.mark.parametrize(("k", "height", "width"), [(2, 4, 8), (7, 32, 128), (10, 8, 5)])
def test_matches_scipy(k, height, width):
    controls = control_points(k)
    points = 40 * controls + np.random.default_rng(k).normal(0, 5, controls.shape)
    rows, columns = np.divmod(np.arange(height * width), width)
    pixels = np.stack([CONTROL_ASPECT * (columns + 0.5) / width, (rows + 0.5) / height], axis=1)
    expected = RBFInterpolator(controls, points, kernel="thin_plate_spline")(pixels)
    np.testing.assert_allclose(tps_basis(k, height, width) @ points, expected, atol=1e-3)


def test_smoothing_keeps_an_arc_round():
    angles = np.linspace(-1.2, 1.2, 7)
    arc = np.concatenate([r * np.stack([np.sin(angles), -np.cos(angles)], 1) for r in (120, 90)])
    radii = np.hypot(*smooth_points(arc).T)
    np.testing.assert_allclose(radii, np.repeat([120, 90], 13), atol=1.7)  # Chords sag by 2.4.
