import re
import unicodedata

import pytest

from textdet2.errors import InputError
from textdet2.synth.corpus import MAX_LENGTH, Corpus
from textdet2.synth.rng import Rng
from textdet2.synth.vocabulary import PATTERNS
from textdet2.text.charset import NAMED_CHARSETS, Charset

GREEK = "αβγδεζηθικλμνξοπρστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"


def tokens(files=(), characters=None, count=6000, topic=None):
    corpus, rng = Corpus(files, characters, str), Rng(0)
    cases = ("upper", "lower", "title", "as listed")
    return [corpus.token(rng, cases[i % 4], topic) for i in range(count)]


@pytest.mark.parametrize("characters", [NAMED_CHARSETS["latin"], GREEK, "0123456789", "XY", "+"])
def test_tokens_use_the_whole_charset_and_nothing_else(characters):
    drawn = tokens(characters=characters, count=20_000 if len(characters) > 99 else 2000)
    assert set("".join(drawn)) == set(characters) - {" "}
    assert all(0 < len(token) <= MAX_LENGTH for token in drawn)


@pytest.mark.parametrize(
    "pattern", [r"\$\d+\.\d\d", r"\d{4}-\d\d-\d\d", r"www\.\w+\.com", r"\w+@\w+\.\w+", r"\d{10,}"]
)
def test_running_text_has_more_than_words(pattern):
    assert any(re.fullmatch(pattern, token) for token in tokens())


@pytest.mark.parametrize("topic", PATTERNS)
def test_every_pattern_can_be_learnt(topic):
    charset = Charset.load("latin-extended")
    assert all(map(charset.transcribe, tokens((), charset.characters, 1500, topic)))


def test_word_list_sets_the_alphabet_however_it_was_saved(tmp_path):
    (tmp_path / "clean").write_text("ёлка\nчай\n", encoding="utf-8")
    saved = unicodedata.normalize("NFD", "ёлка \r\n\r\nчай")
    (tmp_path / "saved").write_bytes(saved.encode("utf-8-sig"))
    drawn = tokens([tmp_path / "saved"], count=1000)
    assert drawn == tokens([tmp_path / "clean"], count=1000)
    assert {"ёлка", "ЧАЙ", "Чай"} <= set(drawn)
    assert {c for c in "".join(drawn).lower() if c.isalpha()} == set("ёлкачай")


def test_unusable_text_is_refused_with_its_cause(tmp_path):
    file = tmp_path / "words"
    file.write_text("שלום", encoding="utf-8")
    with pytest.raises(InputError, match="right-to-left"):
        Corpus([file], None, str)
    with pytest.raises(InputError, match="has no word"):
        Corpus([file], "abc", str)
    with pytest.raises(InputError, match="none of the fonts"):
        Corpus([], "漢字", lambda characters: "")


def test_a_few_undrawable_characters_are_a_warning(caplog):
    assert Corpus([], "ab漢", lambda characters: "ab").alphabet == "ab"
    assert "漢" in caplog.text
