import numpy as np
import pytest

from textdet2.document import Word
from textdet2.geometry.points import frame_points, points_to_polygon
from textdet2.stages.leaders import drop_leaders


def row(texts, pitch):
    frames = [np.array([(pitch * i, 0.0), (8, 0), (0, 8)]) for i in range(len(texts))]
    return [
        Word(points_to_polygon(frame_points(f, 7)), t) for f, t in zip(frames, texts, strict=True)
    ]


@pytest.mark.parametrize(("texts", "left"), [("A••.••7", "A7"), ("•••••", "")])
def test_a_leader_is_dropped(texts, left):
    assert "".join(word.text for word in drop_leaders(row(texts, 28))) == left


@pytest.mark.parametrize(
    "words",
    [row("M•T•W•T•F", 20), row("A•••••", 100), row("•••", 20), []],
    ids=["separators", "cells of a table", "a few", "none"],
)
def test_other_bullets_stay(words):
    assert drop_leaders(words) == words
