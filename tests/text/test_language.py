import string

import numpy as np
import pytest
from safetensors.numpy import load_file

from textdet2.model_zoo.language import build_letter_model, load_letter_model
from textdet2.text import language
from textdet2.text.language import LetterModel

MODEL = LetterModel.fit({"station": 5, "nation": 2, "stadium": 1})


@pytest.mark.parametrize("start", ["s", "stat", "zzq", "nation"])
def test_what_can_follow_sums_to_one(start):
    def next_prob(text, position):
        keys = language._ngrams([text])[0][position]
        prob = 1 / 27
        for key in keys:
            own = MODEL.own[MODEL.keys == key].sum(dtype=float)
            prob = own + MODEL.passed[MODEL.keys == key // 28].prod(dtype=float) * prob
        return prob

    endings = ["", *string.ascii_lowercase]
    assert sum(next_prob(start + c, len(start)) for c in endings) == pytest.approx(1, abs=0.01)
    letters = np.log([next_prob(start, i) for i in range(len(start) + 1)]) + 2.3
    assert MODEL.score([start]) == pytest.approx(letters.sum(), abs=1e-3)


def test_case_accents_digits_and_other_scripts_do_not_count():
    assert len(set(MODEL.score(["station", "STATIÓN", "12 Station!"]))) == 1
    assert MODEL.score(["4711", "", "Привет"]).tolist() == [0, 0, 0]


def test_the_shipped_model_prefers_likely_spelling():
    right, wrong, name, junk = load_letter_model().score(
        ["harbour", "harbcur", "Brindleton", "Brjndlcton"]
    )
    assert right > wrong
    assert name > junk


def test_building(tmp_path):
    (tmp_path / "words.txt").write_text("Station nation station")
    build_letter_model([tmp_path / "words.txt"], tmp_path / "letters")
    model = LetterModel(**load_file(tmp_path / "letters"))
    assert model.score(["station", "nation", "museum"]).argsort().tolist() == [2, 1, 0]
