from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

from textdet2.ops.ctc_search import search_ctc


def every_text(probs):
    """The slow, obvious version: sum over every path."""
    totals = defaultdict(float)
    for path in product(range(probs.shape[1]), repeat=len(probs)):
        text = tuple(symbol for symbol, _ in groupby(path) if symbol)
        totals[text] += probs[np.arange(len(probs)), path].prod()
    return totals


@pytest.mark.parametrize("seed", range(20))
def test_a_wide_beam_sums_every_alignment(seed):
    rng = np.random.default_rng(seed)
    probs = rng.dirichlet(np.ones(rng.integers(2, 5)), rng.integers(1, 6))
    found = search_ctc(probs, beam=1000, floor=0)
    assert {tuple(h.symbols): np.exp(h.log_prob) for h in found} == pytest.approx(
        every_text(probs), rel=1e-5
    )
    assert sorted(found, key=lambda h: -h.log_prob) == found
    assert all(len(h.peaks) == len(h.symbols) and (np.diff(h.peaks) > 0).all() for h in found)


def test_a_symbol_peaks_where_it_is_likeliest():
    ones = np.array([0.0, 0.7, 0.99, 0.8, 0.0, 0.9])
    best, *_ = search_ctc(np.stack([1 - ones, ones], axis=1), beam=8, floor=1e-3)
    assert best[:2] == ([1, 1], [2, 5])


def test_the_beam_and_the_floor_prune():
    probs = np.array([[0.0, 0.9, 0.09, 0.01]])
    assert [h.symbols for h in search_ctc(probs, beam=9, floor=0.05)] == [[1], [2]]
    assert [h.symbols for h in search_ctc(probs, beam=1, floor=0)] == [[1]]


@pytest.mark.parametrize("value", [0.0, 1e-9, np.nan])
@pytest.mark.parametrize("columns", [0, 2000])
def test_columns_that_show_nothing_still_give_a_text(value, columns):
    assert np.isfinite(search_ctc(np.full((columns, 5), value), beam=4, floor=1e-3)[0].log_prob)


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="cannot search"):
        search_ctc(np.zeros((3, 0)), beam=4, floor=0)
