import numpy as np
import pytest
import shapely

from textdet2.geometry.bands import extend_band, fit_band, locate, room_at_ends, slice_band
from textdet2.geometry.points import frame_points, points_to_polygon, word_size


def boxes(*spans, degrees=0.0):
    """Words given by their left, top, right and bottom, turned about the origin."""
    frames = [[((l + r) / 2, (t + b) / 2), (r - l, 0), (0, b - t)] for l, t, r, b in spans]  # noqa: E741
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return frame_points(np.array(frames, np.float32), 7) @ np.array([[cos, sin], [-sin, cos]])


def arc(first, last):
    angles = np.linspace(first, last, 7)
    return np.concatenate([r * np.stack([np.sin(angles), -np.cos(angles)], 1) for r in (120, 90)])


@pytest.mark.parametrize("seed", range(20))
def test_a_straight_line_is_one_rectangle_around_its_words(seed):
    rng = np.random.default_rng(seed)
    edges = rng.uniform(8, 60, 2 * rng.integers(1, 8)).cumsum().reshape(-1, 2)
    spans = [(a, rng.choice([0, 4]), b, rng.choice([16, 20])) for a, b in edges]
    words = boxes(*spans, degrees=rng.uniform(-180, 180))
    band = fit_band(words)
    assert band.shape == (4, 2) and word_size(band)[1] < 20.01
    outline = shapely.Polygon(points_to_polygon(band)).buffer(0.01)
    assert shapely.contains_xy(outline, words.reshape(-1, 2)).all()
    np.testing.assert_allclose(locate(band, words[:, 0]), edges[:, 0] - edges[0, 0], atol=1.5)


@pytest.mark.parametrize("gap", [0.15, -0.05])
def test_a_curved_line_follows_its_words_and_never_doubles_back(gap):
    band = fit_band(np.stack([arc(-1.2, -gap / 2), arc(gap / 2, 1.2)]))
    x, y = band.T
    np.testing.assert_allclose(np.hypot(x, y), np.repeat([120, 90], len(band) // 2), atol=2.5)
    assert (np.diff(np.arctan2(x, -y)[: len(band) // 2]) > 0).all()


def test_small_letters_stay_small_beside_capitals_on_a_bent_line():
    words = np.concatenate([boxes((0, 0, 60, 20)), boxes((70, 8, 130, 20))])
    words[0, :7, 0] += 12  # sheared, so the line is no rectangle
    band = fit_band(words)
    assert len(band) > 4
    assert band[len(band) // 2 - 1, 1] == pytest.approx(2, abs=2)


@pytest.mark.parametrize(
    ("before", "after", "left", "right"),
    [(0.5, 0.0, -10, 90), (0.0, -1.0, 0, 70), (-9, -9, 30, 60)],
)
def test_a_band_grows_by_its_height_and_never_shrinks_away(before, after, left, right):
    points = extend_band(boxes((0, 0, 90, 20))[0], before, after)
    np.testing.assert_allclose(points[:7, 0], np.linspace(left, right, 7), atol=0.02)
    assert word_size(points)[1] == pytest.approx(20)


def test_a_band_of_no_size_still_slices():
    assert np.isfinite(slice_band(fit_band(np.zeros((1, 14, 2))), -3, 3, 7)).all()


def test_room_ends_at_the_next_outline():
    words = boxes((0, 0, 50, 20), (60, 0, 90, 20), (0, 40, 200, 60), degrees=33)
    room = room_at_ends(list(words), points_to_polygon(words), 2)
    np.testing.assert_allclose(room, [[2, 0.5], [0.5, 2], [2, 2]], atol=1e-3)
