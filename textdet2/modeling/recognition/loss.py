"""The losses of the CTC reader and of the rectifier."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from textdet2.text.charset import Charset

POINT_WEIGHT = 4.0


@cache
def class_maps(charset: Charset) -> np.ndarray:
    """What each class counts as, indexed by [case_sensitive, punctuated, class].

    Some datasets have labels all in capitals, or without punctuation. A reader is then not told
    off for the true case or for a comma: small letters count as capitals, and marks as the blank.
    """
    maps = np.tile(np.arange(charset.size), (2, 2, 1))
    for i, character in enumerate(charset.characters, start=1):
        capital = charset.encode(character.upper())
        if capital and len(capital) == 1:
            maps[0, :, i] = capital[0]
        if character.isspace() or unicodedata.category(character)[0] in "PS":
            maps[:, 0, i] = 0
    return maps


def reader_loss(
    logits: Sequence[Tensor], classes: Tensor, lengths: Tensor, counts_as: Tensor
) -> Tensor:
    """CTC, as a mean over words of the loss for each character. Too long a label counts as zero.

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
    return F.ctc_loss(log_probs, classes, frames, lengths, zero_infinity=True)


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
