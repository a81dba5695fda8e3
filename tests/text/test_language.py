import math

import pytest

from textdet2.model_zoo.language import load_word_prior
from textdet2.text.language import WordPrior

PRIOR = WordPrior.from_shares({"the": 0.05, "station": 1e-4, "nation": 1e-4, "stadium": 1e-6})


def test_a_word_scores_its_odds_against_one_use_in_a_billion():
    assert PRIOR.score("station") == pytest.approx(math.log(1e-4 / 1e-9))
    assert PRIOR.score("statlon") == PRIOR.score("b2b") == PRIOR.score("") == 0


def test_case_accents_and_marks_do_not_count():
    assert len({PRIOR.score(text) for text in ("station", "STATIÓN", '"Station!"')}) == 1


def test_more_words_do_not_score_more():
    assert PRIOR.score("the.the.the") == pytest.approx(PRIOR.score("the"))
    assert 0 < PRIOR.score("the xqz") < PRIOR.score("the")


@pytest.mark.parametrize("seen", ["", "$", "4711", "the7", "нация"])
def test_spelling_never_overrules_digits_marks_other_scripts_or_blanks(seen):
    assert PRIOR.rescore([seen, "the", "nation"]) == [0, -math.inf, -math.inf]


def test_spelling_chooses_among_rivals_with_the_same_digits():
    seen, spelt, renumbered = PRIOR.rescore(["statlon 5", "station 5", "station 6"])
    assert spelt > seen > renumbered


@pytest.mark.parametrize(
    ("seen", "rival"),
    [("thej", "the]"), ("thej", "the\ufffd"), ("xthe", "x:the"), ("the²", "the?"), ("th½", "the")],
)
def test_spelling_does_not_make_a_word_with_a_mark_or_from_a_figure(seen, rival):
    assert PRIOR.rescore([seen, rival]) == [0, -math.inf]


def test_text_round_trip():
    assert WordPrior.from_text("# A comment\n" + PRIOR.to_text()) == PRIOR


def test_the_shipped_prior_knows_english_best():
    scores = [*map(load_word_prior().score, ["kitchen", "fromage", "kitchcn"])]
    assert scores[0] > scores[1] > scores[2] == 0
