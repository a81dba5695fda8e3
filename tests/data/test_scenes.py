from collections import Counter
from itertools import count

import numpy as np
import pytest

from textdet2 import InputError
from textdet2.data.catalog import page_to_record
from textdet2.data.scenes import Mixture, Reused, default_weights, summarize
from textdet2.document import Page, Word
from textdet2.text.charset import Charset


class Counting:
    def __init__(self, start=0, step=1):
        self.numbers = count(start, step)

    def draw(self, rng):
        return next(self.numbers)


def test_a_mixture_follows_its_weights():
    mixture = Mixture([Counting(i, 0) for i in range(3)], [3, 0, 1])
    rng = np.random.default_rng(0)
    drawn = Counter(mixture.draw(rng) for _ in range(4000))
    assert drawn[1] == 0
    assert drawn[0] == pytest.approx(3000, abs=100)


@pytest.mark.parametrize("weights", [[1], [0, 0], [2, -1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="2 datasets need as many weights"):
        Mixture([Counting(), Counting()], weights)


def test_an_endless_dataset_weighs_as_the_largest():
    assert default_weights([10, None, 30]) == [10, 30, 30]


@pytest.mark.parametrize("times", [1, 8])
def test_reuse_divides_the_work_and_keeps_the_items_recent(times):
    source, rng = Reused(Counting(), times, capacity=16), np.random.default_rng(0)
    drawn = np.array([source.draw(rng) for _ in range(8000)])
    assert drawn.max() == pytest.approx(8000 / times, rel=0.1)
    assert (np.maximum.accumulate(drawn) - drawn).max() < 16


def test_one_line_sums_up_the_faults():
    box = np.array([[0.0, 0], [40, 0], [40, 10], [0, 10]])
    words = [Word(box, "да"), Word(box[[0, 1, 3, 2]], "a"), Word(box + 99, "a"), Word(box + 99)]
    assert summarize([page_to_record(Page("a.png", 50, 50, words))], Charset.load("ascii")) == (
        "1 images, 2 words; 2 skipped: off the image; 1 repaired: outline crosses itself; "
        "1 not read: characters outside the charset"
    )
