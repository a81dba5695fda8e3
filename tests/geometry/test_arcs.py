import numpy as np
import pytest

from textdet2.geometry.arcs import Arc
from textdet2.geometry.points import centre_line, word_size


@pytest.mark.parametrize("seed", range(20))
def test_a_circle_is_followed_past_its_points(seed):
    rng = np.random.default_rng(seed)
    centre, radius = complex(*rng.uniform(-500, 500, 2)), rng.uniform(80, 400)
    angles = rng.uniform(0, 7) + np.linspace(0, span := rng.uniform(1.5, 5.2), 12)
    points = centre + (radius + rng.normal(0, 0.5, 12)) * np.exp(1j * angles)
    arc = Arc.fit(rng.permutation(points), tolerance=4)
    places, offsets = arc.locate(points)
    np.testing.assert_allclose(places, radius * np.linspace(-span, span, 12) / 2, atol=4)
    assert np.abs(offsets).max() < 4
    np.testing.assert_allclose(abs(arc.at(places + 40) - centre), radius, atol=4)


@pytest.mark.parametrize("step", [30, 30j, 20 - 20j])
@pytest.mark.parametrize("count", [2, 9])
def test_points_in_a_row_give_straight_bands(step, count):
    points = 700 + step * np.arange(count)
    arc = Arc.fit(points, tolerance=4)
    places = arc.locate(points)[0]
    bands = arc.bands(places.min(), places.max(), 24, 3, 7)
    np.testing.assert_allclose(
        word_size(bands), [[abs(step) * (count - 1) / 3] * 3, [24] * 3], 1e-3
    )
    assert np.abs(((centre_line(bands) @ [1, 1j] - 700) / step).imag).max() < 0.01


def test_an_oval_is_within_the_tolerance_and_its_words_stand_outwards():
    angles = np.linspace(-2, 2, 16)
    points = 300 * np.sin(angles) - 200j * np.cos(angles)
    arc = Arc.fit(points, tolerance=6)
    assert np.abs(arc.locate(points)[1]).max() <= 6
    (top_left, top_right, bottom_left, _) = arc.bands(-20, 20, 30, 1, 2)[0]
    assert top_left[0] < top_right[0] and top_left[1] < bottom_left[1]
