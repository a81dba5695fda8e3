from types import SimpleNamespace

import numpy as np
import pytest

from textdet2.geometry.points import frame_points
from textdet2.model_zoo.language import load_word_prior
from textdet2.pipeline.join import find_split_words


def joins(texts, gap, space_prob, prior):
    reader = SimpleNamespace(
        decoder=SimpleNamespace(prior=prior, restriction=SimpleNamespace(characters=" ")),
        space_probs=lambda images, seams: np.full(len(seams), space_prob),
    )
    frames = np.array([[[x, 10], [60, 0], [0, 20]] for x in (30, 90 + gap)], np.float32)
    return find_split_words(reader, None, frame_points(frames, 7), texts) == [[0, 1]]


@pytest.mark.parametrize(
    ("texts", "gap", "space_prob", "expected"),
    [
        (["12", "50"], 5, 0.0, True),
        (["12", "50"], 5, 0.5, False),
        (["12", "50"], 30, 0.0, False),
        (["RESTA", "URANT"], 20, 0.5, True),
        (["RESTA", "URANT"], 40, 0.5, False),
        (["some", "thing"], 5, 0.5, False),
    ],
)
def test_neighbours_join_by_sight_or_by_spelling(texts, gap, space_prob, expected):
    assert joins(texts, gap, space_prob, load_word_prior()) == expected


def test_without_a_prior_spelling_joins_nothing():
    assert not joins(["RESTA", "URANT"], 5, 0.5, None)
