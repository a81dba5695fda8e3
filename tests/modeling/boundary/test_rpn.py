import pytest
import torch

from textdet2.modeling.boundary.targets import Targets


def level_outputs(rpn, side=64):
    """Anchors on an image 4 * side square, with logits that say background and zero deltas."""
    anchors = rpn.anchor_generator([torch.zeros(1, 1, side >> i, side >> i) for i in range(4)])
    logits = [torch.full((1, len(level)), -9.0) for level in anchors]
    return anchors, logits, [torch.zeros(1, *level.tensor.shape) for level in anchors]


@pytest.mark.parametrize("count", [0, 3, 1600])
def test_the_number_of_proposals_follows_the_amount_of_text(count, small_model):
    rpn = small_model(model__rpn__pre_nms_topk_test=30000).proposal_generator.eval()
    anchors, logits, deltas = level_outputs(rpn, side=160)
    logits[0].view(160, 160, -1)[::4, ::4, 3].masked_fill_(
        torch.arange(1600).view(40, 40) < count, 5
    )
    (proposals,) = rpn.predict_proposals(anchors, logits, deltas, [(640, 640)])
    assert len(proposals) == count


@pytest.mark.parametrize("mode", ["r50_pretrain.yaml", "r50_rotated_pretrain.yaml"])
def test_divergence_is_reported(mode, small_model):
    rpn = small_model(mode).proposal_generator
    anchors, logits, deltas = level_outputs(rpn)
    deltas[2][0, 5, 1] = torch.nan
    with pytest.raises(FloatingPointError, match="diverged"):
        rpn.predict_proposals(anchors, logits, deltas, [(256, 256)])


def test_rotated_anchors_never_have_to_turn_far(small_model, make_sample, curved_words):
    rpn = small_model("r50_rotated_pretrain.yaml").proposal_generator
    anchors, _, _ = level_outputs(rpn, side=32)
    targets = Targets.from_sample(make_sample(curved_words), torch.device("cpu"))
    (labels,), (goals,) = rpn.label_and_sample_anchors(anchors, [targets])
    turns = goals[:, 4] - torch.cat([level.tensor[:, 4] for level in anchors])
    assert (labels == 1).sum() >= 3
    assert turns[labels == 1].abs().max() <= 45
