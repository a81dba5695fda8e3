import cv2
import numpy as np
import pytest

from textdet2.stages.direction import page_direction


def page(degrees, seed=0):
    """Rows of words, each a little askew as a detector's outlines are."""
    rng, along = np.random.default_rng(seed), np.exp(1j * np.radians(degrees))
    centres = [(130 * i + 30j * j) * along for i in range(6) for j in range(5)]
    return [
        cv2.boxPoints(((c.real, c.imag), (rng.uniform(30, 110), 16), degrees + rng.normal(0, 2)))
        for c in centres
    ]


@pytest.mark.parametrize("seed", range(20))
def test_a_page_is_found_within_half_a_degree(seed):
    degrees = np.random.default_rng(seed).choice([0, 90]) + (seed - 10) * 1.7
    x, y = page_direction(page(degrees, seed), upright=False)
    assert np.degrees(np.arctan2(y, x)) == pytest.approx(degrees, abs=0.5)


def test_neither_one_tall_word_nor_an_upright_page_is_turned():
    assert page_direction([cv2.boxPoints(((0, 0), (200, 16), 90))], False).tolist() == [1, 0]
    assert page_direction(page(90), upright=True).tolist() == [1, 0]
