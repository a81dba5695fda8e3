import pytest
import torch

from textdet2.geometry.points import decode_points
from textdet2.modeling.boundary.point_head import nearest_turn

FRAMES = torch.tensor([[[60.0, 60], [80, 10], [-3, 24]]]).repeat(4, 1, 1)
TURNS = torch.arange(4)
STRAIGHT = decode_points(torch.zeros(4, 14, 2), FRAMES, TURNS)


@pytest.fixture
def head(small_model):
    head = small_model().roi_heads.point_head
    torch.nn.init.zeros_(head.predictor.weight)
    return head


def run(head):
    return head({name: torch.randn(1, 16, 32, 32) for name in head.pooler.in_features}, FRAMES)


def test_it_has_four_convolutions_and_one_linear_layer(head):
    kinds = [type(module) for module in head.modules()]
    assert (kinds.count(torch.nn.Conv2d), kinds.count(torch.nn.Linear)) == (4, 1)


def test_zero_offsets_give_the_default_points_of_each_turn(head):
    torch.testing.assert_close(run(head)[0][0], STRAIGHT)


def test_the_turn_of_a_bent_word_is_found():
    assert nearest_turn(STRAIGHT + 2 * torch.randn(4, 14, 2), FRAMES).tolist() == [0, 1, 2, 3]


def test_the_loss_is_equation_8_in_units_of_the_box(head):
    goals = STRAIGHT + 0.25 * FRAMES[:, None, 2]
    losses, chosen = head.losses(*run(head), FRAMES, goals, torch.ones(4, dtype=torch.bool))
    assert losses["loss_points"].item() == pytest.approx(0.25 - head.beta / 2, abs=1e-5)
    torch.testing.assert_close(chosen, STRAIGHT)


def test_a_guessed_direction_is_not_trained(head):
    backwards = 20 * torch.eye(4)[(TURNS + 2) % 4]
    known, guessed = (
        head.losses(run(head)[0], backwards, FRAMES, STRAIGHT, torch.full((4,), ordered))[0]
        for ordered in (True, False)
    )
    assert known["loss_turn"] > 10
    assert guessed["loss_turn"] < 1e-3
