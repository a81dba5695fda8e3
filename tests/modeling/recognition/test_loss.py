import pytest
import torch
from torch.nn import functional as F

from textdet2.modeling.recognition.loss import recognizer_loss, rectifier_losses
from textdet2.text.charset import Charset
from textdet2.text.leniency import class_maps

CHARSET = Charset("abAB,")


def loss_of(logits, texts, case_sensitive=1, punctuated=1):
    classes = torch.tensor(CHARSET.encode("".join(texts)), dtype=torch.int64)
    counts_as = torch.tensor(class_maps(CHARSET)[case_sensitive, punctuated]).expand(len(texts), -1)
    return recognizer_loss(logits, classes, torch.tensor([*map(len, texts)]), counts_as)


def test_groups_of_two_widths_give_torchs_own_ctc():
    torch.manual_seed(0)
    logits, texts = [torch.randn(1, 5, 6), torch.randn(1, 9, 6)], ["ab", "aaB"]
    singles = [
        F.ctc_loss(x[0].log_softmax(1), torch.tensor(CHARSET.encode(t)), (x.shape[1],), (len(t),))
        for x, t in zip(logits, texts, strict=True)
    ]
    weights = torch.tensor([2.0, 3.0]).sqrt()
    assert loss_of(logits, texts) == pytest.approx(weights @ torch.stack(singles) / weights.sum())


def test_case_and_punctuation_are_free_where_labels_lack_them():
    logits = [30.0 * F.one_hot(torch.tensor([CHARSET.encode("Ab,")]), CHARSET.size)]
    assert loss_of(logits, ["AB"], 0, 0) < 1e-4
    assert min(loss_of(logits, ["AB"], 1, 0), loss_of(logits, ["AB"], 0, 1)) > 5


def test_merged_classes_have_the_true_gradient():
    logits = torch.randn(1, 4, 6, generator=torch.manual_seed(0), requires_grad=True)
    loss_of([logits], ["AB"], 0, 0).backward()
    step = 0.01 * torch.randn_like(logits)
    change = loss_of([logits + step], ["AB"], 0, 0) - loss_of([logits - step], ["AB"], 0, 0)
    assert change.item() == pytest.approx(2 * (logits.grad * step).sum().item(), rel=0.01)


@pytest.mark.parametrize("text", ["aa", ""])
def test_a_label_too_long_or_empty_stays_finite(text):
    logits = torch.zeros(1, 2, 6, dtype=torch.bfloat16, requires_grad=True)
    loss = loss_of([logits], [text])
    loss.backward()
    assert loss.isfinite() and logits.grad.isfinite().all()


def test_the_rectifier_learns_one_turns_points_and_no_guessed_direction():
    offsets, logits = torch.zeros(2, 4, 14, 2).requires_grad_(), torch.zeros(2, 4).requires_grad_()
    truth = torch.tensor([0.06, 0.4]).expand(2, 14, 2)
    turns, ordered = torch.tensor([2, 1]), torch.tensor([True, False])
    losses = rectifier_losses(offsets, logits, truth, turns, ordered, torch.tensor([[5.0, 1]] * 2))
    sum(losses.values()).backward()
    assert losses["loss_points"].item() == pytest.approx(4 * 0.5, rel=1e-4)
    assert offsets.grad.flatten(2).any(2).nonzero().tolist() == [[0, 2], [1, 1]]
    assert logits.grad.any(1).tolist() == [True, False]
