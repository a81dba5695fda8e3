import os
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

import textdet2
from textdet2.io.drawing import default_font


@pytest.fixture(scope="session")
def datasets_root():
    if "DETECTRON2_DATASETS" not in os.environ:
        pytest.skip("needs the benchmarks under $DETECTRON2_DATASETS; see datasets/README.md")
    return Path(os.environ["DETECTRON2_DATASETS"])


@pytest.fixture(scope="session", autouse=True)
def export_cache(tmp_path_factory):
    """Keeps the tests out of the user's cache, and clear of stale exports in it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTDET2_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def reader():
    return textdet2.Reader()


@pytest.fixture(scope="session")
def demo_photo():
    return Path(__file__).parents[1] / "docs" / "images" / "demo.jpg"


@pytest.fixture(scope="session")
def print_text():
    """Draws black text on white, with a margin in font sizes."""

    def draw(text="Harbour Market", size=40, margin=1.0, font=None):
        font = ImageFont.truetype(default_font().with_name(font or "DejaVuSans.ttf"), size)
        measure = ImageDraw.Draw(Image.new("1", (1, 1)))
        left, top, right, bottom = measure.textbbox((0, 0), text, font, spacing=size // 2)
        pad = round(margin * size)
        image = Image.new("RGB", (right - left + 2 * pad, bottom - top + 2 * pad), "white")
        ImageDraw.Draw(image).text((pad - left, pad - top), text, "black", font, spacing=size // 2)
        return image

    return draw
