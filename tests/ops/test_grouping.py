import numpy as np
import pytest
import torch
from scipy import ndimage

from textdet2.ops import torch_grouping
from textdet2.ops.grouping import GroupingRule, group_borders


def reference(maps, rule):
    """Equation 4 as it reads, for one image."""
    region = maps[0] > rule.region_logit
    components, _ = ndimage.label(region & (maps[1] > rule.kernel_logit))
    kernels = [
        (y, x, np.argmax(components == components[y, x]) + 1) for y, x in np.argwhere(components)
    ]
    labels, values = np.zeros(region.shape, np.int32), np.zeros((*region.shape, 3), np.float32)
    for y, x, label in kernels:
        labels[y, x] = label
    for y, x in np.argwhere(region & (components == 0)):
        direction = maps[4:, y, x].astype(float)
        steps = [(np.array([kx - x, ky - y]), label) for ky, kx, label in kernels]
        fits = [
            (step @ step, label)
            for step, label in steps
            if np.hypot(*step) < rule.reach
            and step @ direction > rule.min_cosine * np.hypot(*step) * np.hypot(*direction)
        ]
        labels[y, x] = -min(fits, default=(0, 0))[1]
    for y, x in np.argwhere(labels):
        values[y, x] = (*(np.float32([x + 0.5, y + 0.5]) + maps[2:4, y, x]), maps[1, y, x])
    return labels, values


def random_maps(seed, shape):
    maps = np.random.default_rng(seed).normal(size=(shape[0], 6, *shape[1:])).astype(np.float32)
    maps[:, 0] += 1
    maps[:, 1] += seed % 3 - 1
    return maps


RULES = [GroupingRule(), GroupingRule(-0.5, 0.25, 4.5, 0.5), GroupingRule(reach=0)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", [(2, 13, 17), (1, 1, 30), (1, 30, 1)])
@pytest.mark.parametrize("rule", RULES)
def test_equals_the_reference(seed, shape, rule):
    maps = random_maps(seed, shape)
    groups = group_borders(maps, rule)
    for i, image in enumerate(maps):
        labels, values = reference(image, rule)
        np.testing.assert_array_equal(groups.labels[i], labels)
        np.testing.assert_array_equal(groups.values[i], values)


@pytest.mark.parametrize("shape", [(0, 6, 4, 4), (2, 6, 0, 4), (2, 6, 4, 0), (1, 6, 5, 5)])
@pytest.mark.parametrize("fill", [-1, np.nan])
def test_maps_without_text(shape, fill):
    labels, values = group_borders(np.full(shape, fill), GroupingRule())
    assert labels.shape == (shape[0], *shape[2:])
    assert not labels.any()
    assert not values.any()


def test_has_no_cap_on_words():
    maps = np.full((1, 6, 600, 600), -1, np.float32)
    maps[:, :2, ::2, ::2] = 1
    assert len(np.unique(group_borders(maps, GroupingRule()).labels)) == 90_000 + 1


def test_refuses_other_shapes():
    with pytest.raises(ValueError, match="maps must be"):
        group_borders(np.zeros((1, 5, 4, 4)), GroupingRule())


NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
@pytest.mark.parametrize("shape", [(3, 200, 311), (0, 4, 4)])
@pytest.mark.parametrize("seed", range(3))
def test_torch_operator_equals_numpy(device, shape, seed):
    maps = random_maps(seed, shape)
    tensor = torch.from_numpy(maps).to(device, memory_format=torch.channels_last)
    outputs = torch.ops.textdet2.group_borders(tensor, *GroupingRule())
    for output, expected in zip(outputs, group_borders(maps, GroupingRule()), strict=True):
        assert output.device == tensor.device
        np.testing.assert_array_equal(output.cpu(), expected)


def test_torch_operator_has_a_shape_only_version():
    maps = torch.empty((2, 6, 5, 7), device="meta")
    labels, values = torch_grouping.group_borders(maps, *GroupingRule())
    assert (labels.shape, values.shape) == ((2, 5, 7), (2, 5, 7, 3))
