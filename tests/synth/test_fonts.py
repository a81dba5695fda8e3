import string

import pytest
from fontTools.ttLib import TTFont

from textdet2.errors import InputError
from textdet2.synth.face import CAP_HEIGHT, Face
from textdet2.synth.fonts import FontCache
from textdet2.synth.rng import Rng


def remapped(source, target, characters, drawn_as):
    """A copy of a font in which some characters show the glyphs of others."""
    font = TTFont(source)
    names = dict(font.getBestCmap())
    for table in font["cmap"].tables:
        if table.isUnicode():
            table.cmap.update(
                {ord(a): names[ord(b)] for a, b in zip(characters, drawn_as, strict=True)}
            )
    font.save(target)
    return Face(target)


def test_styles_and_size(fonts):
    faces = [Face(file) for file in fonts]
    assert [face.style for face in faces] == ["plain", "plain", "italic", "mono"]
    assert faces[1].stroke > 1.4 * faces[0].stroke
    assert all(abs(len(face.glyph("H").bitmap) - CAP_HEIGHT) <= 1 for face in faces)


def test_missing_glyphs_are_not_drawn(fonts):
    face = Face(fonts[0])
    assert face.draws("Café Ωж €5")
    assert not face.draws("a漢")


def test_lower_case_drawn_as_capitals_is_refused(fonts, tmp_path):
    face = remapped(fonts[0], tmp_path / "a.ttf", string.ascii_lowercase, string.ascii_uppercase)
    assert face.draws("CAFE 12")
    assert not any(map(face.draws, string.ascii_lowercase))


def test_capitals_drawn_as_lower_case_are_refused(fonts, tmp_path):
    face = remapped(fonts[0], tmp_path / "a.ttf", string.ascii_uppercase, string.ascii_lowercase)
    assert face.draws("cafe")
    assert not any(map(face.draws, string.ascii_uppercase))


def test_symbol_face_draws_nothing(fonts, tmp_path):
    dingbats = [chr(0x2729 + i) for i in range(26)] * 2
    face = remapped(fonts[0], tmp_path / "a.ttf", string.ascii_letters, dingbats)
    assert not any(map(face.draws, "aA1"))


def test_letter_that_lost_its_accent_is_refused(fonts, tmp_path):
    face = remapped(fonts[0], tmp_path / "a.ttf", "é", "e")
    assert face.draws("è")
    assert not face.draws("é")


def test_only_a_face_with_the_glyphs_is_picked(fonts, font_folder):
    library = FontCache([font_folder / "cmr10.ttf", fonts[0]])
    assert all(library.pick(Rng(seed), "Жук", "display").draws("Жук") for seed in range(20))
    assert library.pick(Rng(0), "漢", "plain") is None
    assert library.drawable("a漢Ж") == "aЖ"


def test_bad_sources_are_named(tmp_path):
    with pytest.raises(InputError, match="holds no font files"):
        FontCache([tmp_path])
    with pytest.raises(InputError, match="no such font"):
        FontCache([tmp_path / "a.ttf"])
    (tmp_path / "a.ttf").write_text("not a font")
    with pytest.raises(InputError, match=r"a\.ttf is not a scalable font"):
        FontCache([tmp_path / "a.ttf"])
