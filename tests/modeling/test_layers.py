import numpy as np
import pytest
import torch
from torch.nn import functional as F

from textdet2.geometry.boxes import image_frame
from textdet2.geometry.points import frame_points
from textdet2.geometry.tps import tps_basis
from textdet2.modeling.bireg.head import LEVELS, BiRegHead
from textdet2.modeling.layers import arbitrary_roi_align


def bent_points(count, centre):
    straight = frame_points(image_frame(6, 16), 7) + centre
    return torch.tensor(straight + np.random.default_rng(0).normal(0, 0.4, (count, 14, 2)))


@pytest.mark.parametrize("scale", [1, 0.25])
def test_roi_align_samples_the_spline_in_the_right_image_even_under_autocast(scale):
    coordinates = (torch.from_numpy(np.mgrid[:20, :500][::-1].copy()) + 0.5) / scale
    features = torch.stack([coordinates, coordinates, -coordinates]).float()
    points, images = bent_points(3, (400, 6)).float(), torch.tensor([2, 0, 2])
    with torch.autocast("cpu"):
        pooled = arbitrary_roi_align(features, points, images, (4, 8), scale)
    expected = torch.from_numpy(tps_basis(7, 4, 8)) @ points * (1 - images)[:, None, None]
    torch.testing.assert_close(pooled.flatten(2).mT, expected, atol=1e-3, rtol=0)


def test_roi_align_gradients():
    features = torch.rand((2, 1, 10, 20), generator=torch.Generator().manual_seed(0)).double()
    inputs = (features.requires_grad_(), bent_points(2, (2, 2)).requires_grad_())
    assert torch.autograd.gradcheck(
        lambda *x: arbitrary_roi_align(*x, torch.tensor([1, 0]), (2, 4)), inputs
    )


def test_roi_align_without_regions():
    pooled = arbitrary_roi_align(
        torch.ones(2, 3, 8, 8), torch.ones(0, 14, 2), torch.zeros(0).long(), (2, 4)
    )
    assert pooled.shape == (0, 3, 2, 4)


def test_head_equals_the_papers_order_of_operations():
    torch.manual_seed(0)
    head = BiRegHead(in_channels=4, channels=6, stride=4).eval()
    features = {name: torch.randn(1, 4, 16 >> i, 24 >> i) for i, name in enumerate(LEVELS)}
    stacked = torch.cat([F.interpolate(x, (16, 24), mode="bilinear") for x in features.values()], 1)
    torch.testing.assert_close(head(features), head.pred(head.conv(head.fuse(stacked))))
