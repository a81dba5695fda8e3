import numpy as np
import pytest

from textdet2 import InputError
from textdet2.text.charset import CharProbs, Charset


def test_round_trip_composes_accents():
    charset = Charset.load("latin")
    assert charset.decode([0, *charset.encode("cafe\u0301 €5")]) == "café €5"
    assert charset.encode("Ж") is None


def test_file_as_an_editor_saves_it(tmp_path):
    (tmp_path / "c.txt").write_bytes("\ufeffa\r\nb\r\n\r\ne\u0301a\r\n".encode())
    assert Charset.load(tmp_path / "c.txt").characters == "abé"


def test_extending_keeps_the_classes():
    assert Charset("ba").extended(["cab\n", "ä"]).characters == "bacä"


def test_mask_keeps_the_reserved_class():
    assert Charset("abc").mask("ca").tolist() == [True, True, False, True]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Charset("aa"),
        lambda: Charset.load("greek"),
        lambda: Charset("a").mask("z"),
        lambda: Charset("a").mask(""),
    ],
)
def test_mistakes_are_named(mistake):
    with pytest.raises(InputError, match="char"):
        mistake()


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("“ﬁne” −5 µg", '"fine" -5 µg'),
        ("Żółć, Việt", "Żółć, Việt"),
        ("iPad手机", "iPad\ufffd\ufffd"),
        ("Дом", "\ufffdo\ufffd"),
        ("5 ☃", None),
    ],
)
def test_transcribe(text, written):
    assert Charset.load("latin-extended").transcribe(text) == written


def test_probabilities_over_different_alphabets_concatenate():
    parts = [CharProbs("ab", np.array([[0.9, 0.1]])), CharProbs("cb", np.array([[0.7, 0.3]]))]
    alphabet, probs = CharProbs.concatenate(parts)
    assert alphabet == "abc"
    np.testing.assert_allclose(probs, [[0.9, 0.1, 0], [0, 0.3, 0.7]])
