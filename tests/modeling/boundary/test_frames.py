import pytest
import torch
from detectron2.structures import Boxes, RotatedBoxes

from textdet2.modeling.boundary.frames import (
    boxes_to_frames,
    decode_frames,
    encode_frames,
    envelopes,
    frame_corners,
    frames_to_rotated,
    nearest_form,
)


def random_boxes(count=200):
    low, high = torch.tensor([0, 0, 8, 8, -179.0]), torch.tensor([300, 300, 200, 60, 179.0])
    return RotatedBoxes(low + torch.rand(count, 5) * (high - low))


def assert_same_rectangles(first, second):
    distances = torch.cdist(frame_corners(first).double(), frame_corners(second).double())
    assert distances.amin(dim=2).max() < 0.01


def test_a_positive_angle_points_up_the_screen():
    frames = boxes_to_frames(RotatedBoxes(torch.tensor([[5.0, 6, 40, 10, 90]])))
    torch.testing.assert_close(frames[0], torch.tensor([[5.0, 6], [0, -40], [10, 0]]))


def test_rotated_boxes_survive_the_round_trip():
    boxes = random_boxes()
    torch.testing.assert_close(frames_to_rotated(boxes_to_frames(boxes)).tensor, boxes.tensor)


def test_an_upright_box_is_its_own_envelope():
    boxes = Boxes(torch.tensor([[1.0, 2, 30, 12]]))
    torch.testing.assert_close(envelopes(boxes_to_frames(boxes)).tensor, boxes.tensor)


@pytest.mark.parametrize("rotated_proposals", [False, True])
def test_decoding_inverts_encoding(rotated_proposals):
    frames = boxes_to_frames(random_boxes())
    proposals = boxes_to_frames(random_boxes() if rotated_proposals else envelopes(frames))
    decoded = decode_frames(encode_frames(frames, proposals), proposals)
    assert_same_rectangles(decoded, frames)
    assert (decoded[:, 1, 0] >= 0).all()


def test_zero_deltas_keep_the_proposal():
    proposals = boxes_to_frames(random_boxes())
    assert_same_rectangles(decode_frames(torch.zeros(len(proposals), 6), proposals), proposals)


def test_a_box_and_its_half_turn_have_one_target():
    frames, proposals = boxes_to_frames(random_boxes()), boxes_to_frames(random_boxes())
    turned = frames * torch.tensor([[1], [-1], [-1]])
    torch.testing.assert_close(encode_frames(turned, proposals), encode_frames(frames, proposals))


def test_wild_deltas_decode_to_finite_boxes():
    deltas = torch.tensor([[0, 0, 1e4, -1e4, -1, 0]])
    assert decode_frames(deltas, boxes_to_frames(random_boxes(1))).isfinite().all()


def test_the_nearest_form_is_the_same_rectangle_near_the_given_angle():
    boxes, angles = random_boxes(), random_boxes().tensor[:, 4]
    nearest = nearest_form(boxes.tensor, angles)
    assert (nearest[:, 4] - angles).abs().max() <= 45
    assert_same_rectangles(boxes_to_frames(RotatedBoxes(nearest)), boxes_to_frames(boxes))
