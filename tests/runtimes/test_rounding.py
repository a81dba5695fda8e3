import numpy as np
import torch

from textdet2.runtimes.rounding import round_filters


def test_filters_fit_bfloat16_and_keep_their_sums():
    filters = np.random.default_rng(0).normal(size=(200, 1, 3, 3)).astype(np.float32)
    rounded = round_filters(filters)
    plain = torch.from_numpy(filters).bfloat16().float().numpy()
    np.testing.assert_array_equal(torch.from_numpy(rounded).bfloat16().float(), rounded)
    np.testing.assert_allclose(rounded, filters, atol=0.02)
    ours, theirs = (np.abs((w - filters).sum((2, 3))).mean() for w in (rounded, plain))
    assert ours < theirs / 5
