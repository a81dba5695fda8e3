import numpy as np
import pytest
import shapely
import torch

from textdet2.geometry.boxes import box_corners, image_frame, min_area_box
from textdet2.geometry.points import (
    decode_points,
    encode_points,
    frame_points,
    pad_points,
    points_to_polygon,
    word_size,
)


@pytest.mark.parametrize("seed", range(20))
def test_min_area_box_is_canonical_and_tight(seed):
    points = np.random.default_rng(seed).uniform(0, 100, (6, 2))
    frame = min_area_box(points)
    _, u, v = frame
    assert u[0] >= -1e-4
    assert np.linalg.norm(u) >= np.linalg.norm(v)
    assert u[0] * v[1] - u[1] * v[0] > 0
    box, hull = shapely.Polygon(box_corners(frame)), shapely.MultiPoint(points)
    assert box.buffer(1e-3).contains(hull)
    assert box.area == pytest.approx(shapely.minimum_rotated_rectangle(hull).area, rel=1e-4)


def test_a_point_still_has_a_box():
    assert np.linalg.norm(min_area_box(np.ones((3, 2)))[1:], axis=1) == pytest.approx([1, 1])


@pytest.mark.parametrize("wrap", [np.asarray, torch.as_tensor])
def test_coder_round_trips(wrap):
    rng = np.random.default_rng(0)
    points = rng.uniform(0, 200, (50, 14, 2)).astype(np.float32)
    frames, turns = (
        wrap(np.stack([min_area_box(p) for p in points])),
        wrap(rng.integers(4, size=50)),
    )
    offsets = encode_points(wrap(points), frames, turns)
    np.testing.assert_allclose(decode_points(offsets, frames, turns), points, atol=1e-3)


@pytest.mark.parametrize("turn", range(4))
def test_each_turn_starts_at_the_next_corner(turn):
    frame = image_frame(10, 40)
    ring = points_to_polygon(frame_points(frame, 2, turn))
    np.testing.assert_allclose(ring, np.roll(box_corners(frame), -turn, axis=0))


def test_padding_grows_every_side_by_a_share_of_the_height():
    padded = pad_points(frame_points(image_frame(20, 120), 7), 0.1)
    assert word_size(padded) == pytest.approx((124, 24))
    assert padded[0] == pytest.approx([-2, -2])
