"""Puts a page's words in lines and blocks, and those in reading order.

Text is read in rows, as a table or a receipt must be, unless it proves to be columns of prose.

directions -> prose -> columns -> rows -> blocks -> notes
"""

from collections.abc import Iterator
from itertools import chain, count

import numpy as np

from textdet2.document import Word
from textdet2.geometry.points import points_to_polygon
from textdet2.stages.layout.blocks import split_blocks
from textdet2.stages.layout.columns import split_columns
from textdet2.stages.layout.directions import Flow, split_by_direction
from textdet2.stages.layout.notes import insert_notes
from textdet2.stages.layout.prose import find_paragraphs, find_phrases
from textdet2.stages.layout.rows import group_rows
from textdet2.text.order import reorder_words


def lay_out(words: list[Word], are_rectified: bool = False) -> list[Word]:
    """The same words, in order and each with its `line` and `block`.

    Args:
        are_rectified: the polygons are rings of boundary points, so their sides need no search.
    """
    ordered, line_numbers = [], count()
    if not words:
        return []
    if are_rectified:
        points = points_to_polygon(np.stack([word.polygon for word in words]))
    else:
        points = np.stack([word.points for word in words])
    body, *notes = ([*_blocks(flow)] for flow in split_by_direction(words, points))
    for block, lines in enumerate(insert_notes(body, [*chain(*notes)])):
        for members, line in zip(lines, line_numbers, strict=False):
            for word in members:
                word.line, word.block = line, block
            ordered += members
    return ordered


def _blocks(flow: Flow) -> Iterator[list[list[Word]]]:
    phrases = find_phrases(flow)
    paragraphs = find_paragraphs(flow, phrases)
    regions = [
        [word for i in region for word in phrases.members[i]]
        for region in split_columns(phrases, paragraphs)
    ]
    openers = {phrases.members[p.lines[0]][0] for p in paragraphs if p.is_indented}
    for rows in group_rows(flow, regions):
        for block in split_blocks(flow, rows, openers):
            yield [_in_reading_order(flow, row) for row in block]


def _in_reading_order(flow: Flow, row: list[int]) -> list[Word]:
    seen = [flow.words[i] for i in (row[::-1] if flow.is_mirrored else row)]
    return [seen[i] for i in reorder_words([word.text or "" for word in seen], flow.is_mirrored)]
