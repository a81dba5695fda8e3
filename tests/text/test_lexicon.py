import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from textdet2.errors import InputError
from textdet2.text.charset import CharProbs
from textdet2.text.lexicon import Lexicon

ALPHABET = "ABCDEabcde"


def weighted_distance(text, word, probs):
    """The weighted edit distance, cell by cell."""

    def p(i, character):
        return sum(q for c, q in zip(ALPHABET, probs[i], strict=True) if c.upper() == character)

    own = [p(i, character) for i, character in enumerate(text)]
    table = np.add.outer(np.arange(len(text) + 1.0), np.arange(len(word) + 1))
    for i, j in np.ndindex(len(text), len(word)):
        table[i + 1, j + 1] = min(
            table[i, j + 1] + own[i],
            table[i + 1, j] + np.mean(own[i : i + 2]),
            table[i, j] + max(0, 1 - 5 * p(i, word[j]) / own[i]),
        )
    return round(table[-1, -1], 9)


def random_word(rng, letters):
    return "".join(rng.choice(list(letters), rng.integers(1, 8)))


@pytest.mark.parametrize("seed", range(3))
def test_plain_search_equals_trying_every_entry(seed):
    rng = np.random.default_rng(seed)
    words = [random_word(rng, "ABCDEЁ測") for _ in range(3000)]
    lexicon = Lexicon(words)
    for text in ["", "A" * 300, *(random_word(rng, "abcdeёxy12") for _ in range(60))]:
        distances = [Levenshtein.distance(text.upper(), word) for word in words]
        assert lexicon.match(text) == (words[np.argmin(distances)], min(distances))


@pytest.mark.parametrize("doubt", [0.02, 0.3, 0.8])
def test_weighted_search_equals_trying_every_entry(doubt):
    rng = np.random.default_rng(0)
    words = [random_word(rng, "ABCDEZ") for _ in range(250)]
    lexicon = Lexicon(words)
    for _ in range(12):
        text = random_word(rng, ALPHABET)
        probs = doubt * rng.dirichlet(np.full(len(ALPHABET), 0.1), len(text))
        probs[np.arange(len(text)), [ALPHABET.index(c) for c in text]] += 1 - doubt
        plain = [Levenshtein.distance(text.upper(), word) for word in words]
        shortlist = [word for word, d in zip(words, plain, strict=True) if d <= min(plain) + 2]
        distances = [weighted_distance(text.upper(), word, probs) for word in shortlist]
        word, distance = lexicon.match(text, CharProbs(ALPHABET, probs))
        assert (word, distance) == (shortlist[np.argmin(distances)], pytest.approx(min(distances)))
        assert lexicon.match_within(distance + 0.01, text, CharProbs(ALPHABET, probs)).word == word
        assert lexicon.match_within(distance, text, CharProbs(ALPHABET, probs)) is None


@pytest.mark.parametrize(
    ("text", "corrected"),
    [("C0FFEE", "Coffee"), ("us", "us"), ("US", "US"), ("is", "is"), ("4711", "4711"), ("", "")],
)
def test_correct_changes_only_near_readings(text, corrected):
    assert Lexicon(["Coffee", "US", "us"]).correct(text) == corrected


def test_correct_keeps_an_entry_that_was_read_with_doubt():
    probs = CharProbs("ab", np.array([[0.4, 0.6]]))
    assert Lexicon("AB").match("b", probs).word == "A"
    assert Lexicon("AB").correct("b", probs) == "B"


def test_a_file_as_people_save_it(tmp_path):
    text = "\ufeff# My words\r\n#\r\n\r\n  Cafe\u0301 \r\nNew  York, NY\r\n#1\r\n\r\n"
    (tmp_path / "words.txt").write_bytes(text.encode())
    lexicon = Lexicon.from_file(tmp_path / "words.txt")
    assert len(lexicon) == 3
    assert [lexicon.match(text) for text in ("CAFÉ", "new york, ny", "#1")] == [
        ("Café", 0),
        ("New York, NY", 0),
        ("#1", 0),
    ]


def test_pairs_return_the_true_spelling():
    assert Lexicon.from_text("TOMS TOM'S\nBAR", pairs=True).match("tons") == ("TOM'S", 1)


@pytest.mark.parametrize(
    ("data", "message"), [(b" \n", "no words"), (b"\xff\xfe", "UTF-8"), (b"a" * 256, "over 255")]
)
def test_unusable_files_are_named(tmp_path, data, message):
    (tmp_path / "words.txt").write_bytes(data)
    with pytest.raises(InputError, match=f"words.txt.*{message}"):
        Lexicon.from_file(tmp_path / "words.txt")


@pytest.mark.parametrize("text", ["word,count\nHarbour,3\nMarket,12", "Harbour\t3", "tea;\nbus;"])
def test_a_table_is_refused(text):
    with pytest.raises(InputError, match="several columns"):
        Lexicon.from_text(text)


def test_cells_that_a_spreadsheet_quoted():
    lexicon = Lexicon.from_text('"1,000"\n"York, UK"\n"5"" nail"\n2,500')
    assert all(
        lexicon.match(text) == (text, 0) for text in ("1,000", "York, UK", '5" nail', "2,500")
    )
