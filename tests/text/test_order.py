import numpy as np
import pytest

from textdet2.text.order import group_lines


def box(x, y, width=60, height=20):
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], float)


def arc(start, end):
    angles = np.linspace(start, end, 7)
    ring = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
    return np.concatenate([200 * ring, 160 * ring[::-1]])


@pytest.mark.parametrize("degrees", range(0, 360, 40))
def test_a_shuffled_page_at_any_turn(degrees):
    rng, angle = np.random.default_rng(degrees), np.radians(degrees)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    words = [box(70 * (i % 5), 28 * (i // 5) + rng.uniform(-2, 2)) @ turn for i in range(20)]
    order = rng.permutation(20)
    lines = group_lines([words[i] for i in order])
    assert [order[line].tolist() for line in lines] == np.arange(20).reshape(4, 5).tolist()


def test_a_line_may_curve():
    assert group_lines([arc(0.05, 1.1), box(-30, -60), arc(-1.1, -0.05)]) == [[2, 0], [1]]


def test_a_full_ring_is_one_line():
    (line,) = group_lines([arc(i * np.pi / 3, i * np.pi / 3 + 0.95) for i in range(6)])
    assert (np.diff(line) % 6 == 1).all()


def test_distant_cells_of_a_row_share_a_line():
    assert group_lines([box(500, 2), box(0, 30), box(0, 0)]) == [[2, 0], [1]]


def test_no_words_and_degenerate_words():
    assert group_lines([]) == []
    assert sorted(np.concatenate(group_lines([np.zeros((4, 2))] * 3))) == [0, 1, 2]
