import pytest
import torch

from textdet2.modeling.bireg.loss import BORDER, IGNORED, KERNEL, BiRegLoss

SHIPPED = BiRegLoss(bce_weight=1, batch_ohem=True, reference_size=30)
LOSSES = [BiRegLoss(), SHIPPED, BiRegLoss(expression="msr")]


def word_and_perfect_prediction(expression="bireg"):
    targets = torch.zeros(2, 6, 64, 64)
    targets[:, :, 10:20, 10:30] = torch.tensor([BORDER, 12, 1.5, -2, 0.6, 0.8])[:, None, None]
    targets[:, 0, 13:17, 13:27] = KERNEL
    kernel = targets[:, 0] == KERNEL
    predictions = targets.clone()
    predictions[:, 0] = torch.where(kernel if expression == "msr" else targets[:, 0] > 0, 20, -20)
    predictions[:, 1] = torch.where(kernel, 20, -20)
    return predictions, targets


@pytest.mark.parametrize("loss", LOSSES)
def test_a_perfect_prediction_costs_nothing(loss):
    predictions, targets = word_and_perfect_prediction(loss.expression)
    predictions[:, 4:] *= 7  # Directions need not have unit length.
    assert sum(loss(predictions, targets).values()) == pytest.approx(0, abs=1e-5)


def test_the_terms_have_the_papers_values():
    predictions, targets = word_and_perfect_prediction()
    predictions[:, 1] = 20
    predictions[:, 2] += 3
    predictions[:, 3] += 0.5
    predictions[:, 4:] *= -1
    losses = {name: value.item() for name, value in BiRegLoss()(predictions, targets).items()}
    expected = {
        "loss_text": 0,
        "loss_kernel": 0.5 * (1 - (2 * 56 + 1) / (200 + 56 + 1)),
        "loss_offset": 0.1 * (2.5 + 0.125),
        "loss_orientation": 0.1 * 2,
    }
    assert losses == pytest.approx(expected, abs=1e-5)


def test_only_the_hardest_negatives_learn_and_never_ignored_cells():
    _, targets = word_and_perfect_prediction()
    targets[:, 0, 40:] = IGNORED
    predictions = torch.randn(2, 6, 64, 64, generator=torch.manual_seed(0), requires_grad=True)
    sum(BiRegLoss()(predictions, targets).values()).backward()
    assert not predictions.grad[:, :, 40:].any()
    negative, learns, logits = targets[0, 0] == 0, predictions.grad[0, 0] != 0, predictions[0, 0]
    assert (negative & learns).sum() == 3 * 200
    assert logits[negative & learns].min() > logits[negative & ~learns].max()


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("fill", [0, IGNORED])
def test_images_without_words_give_finite_gradients(loss, fill):
    targets = torch.zeros(1, 6, 8, 8, dtype=torch.float16)
    targets[:, 0] = fill
    predictions = torch.zeros(1, 6, 8, 8, dtype=torch.bfloat16, requires_grad=True)
    sum(loss(predictions, targets).values()).backward()
    assert predictions.grad.isfinite().all()
    assert predictions.grad.any() == (fill != IGNORED)
