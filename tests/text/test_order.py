import random

import pytest

from textdet2.text.order import is_right_to_left, reorder_characters, reorder_words

SHALOM, OLAM, MARHABA = "שלום", "עולם", "مرحبا"


@pytest.mark.parametrize(
    ("read", "seen"),
    [
        ("plain (text)", "plain (text)"),
        (f"{SHALOM} {OLAM}!", f"!{OLAM[::-1]} {SHALOM[::-1]}"),
        (f"{SHALOM} 12.50% {OLAM}", f"{OLAM[::-1]} 12.50% {SHALOM[::-1]}"),
        (f"{SHALOM} 1 2", f"2 1 {SHALOM[::-1]}"),
        (f"{MARHABA} ٢٠٢٤", f"٢٠٢٤ {MARHABA[::-1]}"),
        (f"{MARHABA} 50% ٢٠ USB", f"USB ٢٠ %50 {MARHABA[::-1]}"),
        (f"{SHALOM} ({OLAM})", f"({OLAM[::-1]}) {SHALOM[::-1]}"),
        (f"{SHALOM} New, York {OLAM}", f"{OLAM[::-1]} New, York {SHALOM[::-1]}"),
        (f"They said {SHALOM} {OLAM}, twice", f"They said {OLAM[::-1]} {SHALOM[::-1]}, twice"),
    ],
)
def test_each_order_gives_the_other(read, seen):
    assert reorder_characters(seen)[0] == read
    assert reorder_characters(read)[0] == seen


def test_characters_are_only_moved():
    rng = random.Random(0)
    for _ in range(300):
        seen = "".join(rng.choices("ab 12.%-אב٣\u05b0", k=rng.randrange(12)))
        text, order = reorder_characters(seen)
        assert sorted(order) == list(range(len(seen)))
        assert text == "".join(seen[i] for i in order)


def test_words_of_the_other_direction_keep_theirs():
    assert reorder_words([OLAM, "New", "York", SHALOM], True) == [3, 1, 2, 0]
    assert reorder_words(["said", OLAM, SHALOM, "twice"], False) == [0, 2, 1, 3]
    assert reorder_words(["3.50", "2", SHALOM], True) == [2, 1, 0]
    assert is_right_to_left([SHALOM, "USB", "2024"])
    assert not is_right_to_left([SHALOM, "Harbour"])
