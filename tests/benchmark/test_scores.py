from pathlib import Path

import numpy as np

from benchmarking.scores import score_pages
from textdet2.document import Page, Word
from textdet2.io.formats import Labels


def page(*texts, y=0):
    box = np.array([[0, y], [9, y], [9, y + 9], [0, y + 9]], np.float32)
    return Page("a.png", 99, 99, [Word(np.add(box, (10 * i, 0)), t) for i, t in enumerate(texts)])


def test_words_read_ignores_place_case_and_marks_but_counts_repeats():
    truth = Labels([page("To:", "to", "me", "-", "too")], Path(), "jsonl")
    scores = score_pages(truth, [page("ME", "to", "two", y=50)], case_sensitive=True)
    assert scores == {"detection F": 0, "end-to-end F": 0, "words read": 0.5, "exactly": 0.2}
