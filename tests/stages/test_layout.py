"""Layout on typeset boxes. Each test gives its words in the true order."""

import random
import textwrap

import numpy as np
import pytest

from textdet2.document import Page, Word
from textdet2.stages.layout import lay_out

PITCH, HEIGHT, LEADING = 10, 20, 26
NOUNS = ["anchor", "map", "carpet", "lantern", "oar", "needle", "compass", "sail"]
HEBREW = str.maketrans("abcdefghijklmnopqrstuvwxyzT", "".join(map(chr, range(0x5D0, 0x5EB))))


def box(x, y, width=60, height=HEIGHT):
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], float)


def arc(start, end):
    angles = np.linspace(start, end, 7)
    ring = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
    return np.concatenate([200 * ring, 160 * ring[::-1]])


def line(text, x, row):
    words = []
    for part in text.split(" "):
        words += [Word(box(x + 2, LEADING * row, PITCH * len(part)), part)] * bool(part)
        x += PITCH * len(part) + 0.7 * PITCH
    return words


def prose(x, row, count, width=36, seed=0, indent=""):
    """A paragraph of `count` lines."""
    rng = random.Random(f"{x} {row} {seed}")
    sentences = (
        f"The {' and the '.join(rng.sample(NOUNS, 3))} were sold." for _ in range(2 * count)
    )
    lines = textwrap.wrap(" ".join(sentences), width, initial_indent=indent)[:count]
    return [word for i, text in enumerate(lines) for word in line(text, x, row + i)]


def table(rows, xs, first=0, step=1):
    cells = ((text, x, i) for i, row in enumerate(rows) for text, x in zip(row, xs, strict=True))
    return [word for text, x, i in cells for word in line(text, x, first + step * i)]


def turned(words, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return [Word(word.polygon @ [[cos, sin], [-sin, cos]], word.text) for word in words]


def check(words):
    ordered = lay_out(random.Random(0).sample(words, len(words)))
    assert [words.index(word) for word in ordered] == list(range(len(words)))
    return Page("", words=ordered)


def lines_of(polygons):
    words = [*map(Word, polygons)]
    return [[*map(words.index, row.words)] for row in Page("", words=lay_out(words)).lines]


@pytest.mark.parametrize("seed", range(12))
def test_columns_follow_their_title_at_any_turn(seed):
    rng = random.Random(seed)
    count, width, gutter = rng.randint(2, 4), rng.randint(28, 50), rng.uniform(20, 80)
    columns = [
        prose(i * (PITCH * width + gutter), 2 + rng.choice([0, 0.4]), rng.randint(6, 12), width)
        for i in range(count)
    ]
    title = line(" ".join(["A Title"] * (count * width // 9)), 30, 0)
    page = check(turned([word for part in [title, *columns] for word in part], rng.uniform(0, 360)))
    assert [len(block.words) for block in page.blocks] == [len(title), *map(len, columns)]


def test_each_column_keeps_its_heading_but_not_the_running_head_or_foot():
    head = line("Harbour News", 0, 0) + line("17", 730, 0)
    left = line("Ships", 0, 3) + prose(0, 5, 6)
    right = line("Cargo", 400, 3) + prose(400, 5, 6)
    page = check(head + left + right + line("Printed weekly", 0, 14) + line("Free", 700, 14))
    assert [len(block.lines) for block in page.blocks] == [1, 1, 6, 1, 6, 1]


def test_a_wide_paragraph_parts_two_sets_of_columns():
    above, below = (prose(0, row, 5) + prose(400, row, 5) for row in (0, 11))
    check(above + prose(0, 6, 4, width=76) + below)


def test_a_table_keeps_its_rows_above_columns_and_inside_one():
    rows = [("Tea", "2", "3.50"), ("Rice", "14", "0.99"), ("Salt", "1", "12.00")]
    inner = prose(400, 5, 4) + table(rows, (400, 560, 660), first=10)
    check(table(rows, (0, 420, 660)) + prose(0, 5, 10) + inner)


def test_long_prose_is_a_column_beside_a_table_but_not_beside_its_line_numbers():
    check(prose(0, 0, 12) + table([("Tea", "3.50")] * 12, (400, 660)))
    numbered = prose(80, 0, 12) + table([(str(i),) for i in range(12)], (0,))
    check(sorted(numbered, key=lambda word: word.polygon[0, ::-1].tolist()))


@pytest.mark.parametrize(
    "row",
    [
        ("Fresh ground coffee, large", "2 x 3.50"),
        ("NAME OF THE APPLICANT, IN FULL", "ADDRESS OF THE OWNER, IF ANY"),
        ("Opens the file, if it is there.", "Closes the file, and saves it."),
        ("the name of the first thing", "the value that it has today"),
        ("申请人所在单位的名称及其详细的通讯地址", "广东省深圳市罗湖区阳光小区五号楼三单元"),
    ],
)
def test_cells_of_one_length_are_not_prose(row):
    assert len(check(table([row] * 12, (0, 400))).lines) == 12


def test_a_table_of_wrapped_cells_keeps_its_rows():
    cells = [word for row in (0, 5, 10) for x in (0, 400) for word in prose(x, row, 4)]
    assert len(check(sorted(cells, key=lambda word: word.polygon[0, ::-1].tolist())).blocks) == 3


def test_short_paragraphs_beside_unbroken_lines_are_no_cells():
    """As where formulas keep one column's lines from counting as prose."""
    left = prose(0, 0, 3) + table([("x = 2y + 1",)] * 12, (0,), first=3)
    check(left + [word for row in (0, 4, 8, 12) for word in prose(400, row, 3)])


def test_spaces_that_line_up_by_chance_are_no_gutter():
    rows = [("was sold, and the oar", "and then the map, too")] * 4
    assert len(check(table(rows, (0, 214))).lines) == 4


def test_an_indent_starts_a_block():
    first = prose(0, 0, 4) + line("and so on.", 0, 4)
    page = check(first + prose(0, 5, 4, indent="    "))
    assert [len(block.lines) for block in page.blocks] == [5, 4]


@pytest.mark.parametrize(("degrees", "corner"), [(90, (420, 0)), (-90, (-50, 150))])
def test_a_sideways_note_is_a_block_after_the_body(degrees, corner):
    note = [Word(w.polygon + corner, w.text) for w in turned(line("Filed 2342", 0, 0), degrees)]
    assert check(prose(0, 0, 6) + note).blocks[1].text == "Filed 2342"


def test_sideways_headers_come_before_their_table():
    headers = [
        Word(w.polygon + np.array([x, 150]), w.text)
        for x, text in [(100, "Weight"), (200, "Height")]
        for w in turned(line(text, 0, 0), -90)
    ]
    rows = table([("Anchors", "12", "30")] * 4, (0, 100, 200), first=6)
    check(prose(0, -4, 3) + headers + rows + prose(0, 12, 3))


def test_outlines_alone_show_columns():
    full = [("aaaa bbbbbbb cc ddddd eeeeee",)] * 6
    check([Word(word.polygon) for x in (0, 330) for word in table(full, (x,))])


def test_chinese_columns_of_prose():
    rows = [("今天上午，我们在港口看到了许多新来的船只和货物。",)] * 5
    check(table(rows, (0,)) + table(rows, (280,)))


def test_right_to_left_pages_start_at_the_right():
    def mirrored(word):
        return Word(word.polygon[[1, 0, 3, 2]] * (-1, 1), word.text.translate(HEBREW))

    check([*map(mirrored, prose(0, 0, 6) + prose(400, 0, 6))])


def test_a_line_may_curve():
    assert lines_of([arc(0.05, 1.1), box(-30, -60), arc(-1.1, -0.05)]) == [[2, 0], [1]]


def test_a_full_ring_is_one_line():
    (ring,) = lines_of([arc(i * np.pi / 3, i * np.pi / 3 + 0.95) for i in range(6)])
    assert (np.diff(ring) % 6 == 1).all()


def test_distant_cells_of_a_row_share_a_line():
    assert lines_of([box(500, 2), box(0, 30), box(0, 0)]) == [[2, 0], [1]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(20))
def test_any_words_come_out_once_and_numbered_in_order(seed):
    rng = np.random.default_rng(seed)
    words = prose(0, 0, 9) + prose(400, 0, 9) if seed % 2 else []
    for _ in range(seed):
        polygon = rng.integers(0, 40, (rng.integers(1, 7), 2)) * rng.choice([0, 1, 20])
        words.append(
            Word(polygon + rng.integers(0, 400, 2), rng.choice([None, "", "a", "字", "א"]))
        )
    ordered = lay_out(words)
    assert sorted(map(id, ordered)) == sorted(map(id, words))
    for numbers in ([w.line for w in ordered], [w.block for w in ordered]):
        assert set(np.diff([-1, *numbers])) <= {0, 1}
