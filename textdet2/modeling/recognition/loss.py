"""The losses of the CTC recognizer and of the rectifier."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

POINT_WEIGHT = 4.0


def recognizer_loss(
    logits: Sequence[Tensor], classes: Tensor, lengths: Tensor, counts_as: Tensor
) -> Tensor:
    """CTC for each character. Too long a label counts as zero.

    A crop weighs as the root of its length, so that neither lone digits nor long lines prevail.

    Args:
        logits: (N, T, C) for each group of words, whose N add up and whose T may differ.
        classes: the labels' classes, one after another.
        lengths: (N,) the labels' lengths, on the host.
        counts_as: (N, C) each word's row of `class_maps`.
    """
    frames = torch.cat([torch.full((len(group),), group.shape[1]) for group in logits])
    longest = max(group.shape[1] for group in logits)
    padded = torch.cat([F.pad(group, (0, 0, 0, longest - group.shape[1])) for group in logits])
    probs = padded.float().softmax(dim=2)
    merged = torch.zeros_like(probs).scatter_add(2, counts_as[:, None].expand_as(probs), probs)
    log_probs = merged.clamp(min=1e-30).log().transpose(0, 1)
    losses = F.ctc_loss(log_probs, classes, frames, lengths, reduction="none", zero_infinity=True)
    weights = lengths.clamp(min=1).sqrt().to(losses.device, non_blocking=True)
    return (losses / weights).sum() / weights.sum()


def rectifier_losses(
    offsets: Tensor,
    turn_logits: Tensor,
    true_offsets: Tensor,
    turns: Tensor,
    ordered: Tensor,
    sides: Tensor,
) -> dict[str, Tensor]:
    """The points' mean error in word heights, and cross-entropy on the turns that are known.

    Args:
        offsets, turn_logits: (N, 4, 2K, 2) and (N, 4), from the rectifier.
        true_offsets, turns: (N, 2K, 2) and (N,).
        ordered: (N,) whether the label gave the turn, which is otherwise a guess.
        sides: (N, 2) the lengths of each box's u and v, in heights of its word.
    """
    chosen = offsets.float()[torch.arange(len(turns), device=turns.device), turns]
    error = (chosen - true_offsets) * sides[:, None]
    entropy = F.cross_entropy(turn_logits.float(), turns, reduction="none")
    return {
        "loss_points": POINT_WEIGHT * (error.square().sum(dim=2) + 1e-6).sqrt().mean(),
        "loss_turn": (entropy * ordered).sum() / ordered.sum().clamp(min=1),
    }
