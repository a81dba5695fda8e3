from pathlib import Path

import matplotlib
import pytest


@pytest.fixture(scope="session")
def font_folder():
    return Path(matplotlib.get_data_path(), "fonts", "ttf")


@pytest.fixture(scope="session")
def fonts(font_folder):
    names = ("Sans", "Sans-Bold", "Serif-Italic", "SansMono")
    return [font_folder / f"DejaVu{name}.ttf" for name in names]
