import pytest

from textdet2.text.script import settle_script

ALPHABET = "".join(map(chr, range(32, 0x460)))
CYRILLIC_A, CYRILLIC_O, GREEK_O = "\u0410", "\u041e", "\u039f"


@pytest.mark.parametrize(
    ("read", "settled"),
    [
        (f"{CYRILLIC_A}ir", "Air"),
        (f"{CYRILLIC_A}{CYRILLIC_O}L", "AOL"),  # L decides, though it is outnumbered
        ("ДOМ", f"Д{CYRILLIC_O}М"),
        ("ΛOΓOΣ", f"Λ{GREEK_O}Γ{GREEK_O}Σ"),
        (f"T{CYRILLIC_O}P", "TOP"),
        (f"W{CYRILLIC_O}W/ДOМ", f"WOW/Д{CYRILLIC_O}М"),
    ],
)
def test_look_alikes_follow_their_word(read, settled):
    assert settle_script(read, ALPHABET) == settled


@pytest.mark.parametrize("text", ["café", "kΩ", "iPhone-ът", "Wiнdows", "Tシャツ", "5µm", ""])
def test_other_words_stay(text):
    assert settle_script(text, ALPHABET) == text


def test_no_letter_comes_from_outside_the_alphabet():
    assert settle_script("ДOМ", "ДOМ") == "ДOМ"
