import pytest

from textdet2.errors import InputError
from textdet2.io import fonts
from textdet2.io.fonts import choose_fonts, default_font

ROMAN, STIX = (default_font().with_name(name) for name in ("cmr10.ttf", "STIXGeneral.ttf"))


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    (tmp_path / "damaged.ttf").write_text("no font")
    files = [tmp_path / "damaged.ttf", tmp_path / "gone.ttf", default_font(), STIX]
    monkeypatch.setattr(fonts, "_installed_fonts", lambda: files)


def test_a_text_that_the_font_lacks_takes_one_that_has_it():
    chosen = choose_fonts(["Tea", "Чай", "Tea \U0001d49c"], ROMAN)
    assert chosen == {"Tea": ROMAN, "Чай": default_font(), "Tea \U0001d49c": STIX}


def test_a_script_that_no_font_has_is_reported(caplog):
    assert choose_fonts(["茶"], default_font()) == {"茶": default_font()}
    assert "'茶'; name one with --font" in caplog.text


def test_a_bad_font_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a font"):
        choose_fonts(["Tea"], tmp_path / "damaged.ttf")
