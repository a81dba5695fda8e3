import os
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import textdet2
from textdet2.document import Page, Word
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


@pytest.fixture
def write_video(tmp_path):
    """Encodes pictures, at `fps` a second or at the given milliseconds."""
    import av

    def write(pictures, name="clip.mp4", fps=4, times=None, codec="libx264", prepare=None):
        pictures = [av.VideoFrame.from_ndarray(np.asarray(p), "rgb24") for p in pictures]
        index_first = {"movflags": "faststart"} if name.endswith(".mp4") else {}
        with av.open(str(tmp_path / name), "w", container_options=index_first) as file:
            stream = file.add_stream(codec, fps, options={"threads": "1"})
            encoder = stream.codec_context
            encoder.width, encoder.height = pictures[0].width // 2 * 2, pictures[0].height // 2 * 2
            if times:
                encoder.time_base = Fraction(1, 1000)
            if prepare:
                prepare(stream)
            for picture, time in zip(pictures, times or range(len(pictures)), strict=True):
                picture.pts = time
                file.mux(stream.encode(picture))
            file.mux(stream.encode())
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def drawn_pages(tmp_path_factory):
    """Two pictures of two words each, registered as "drawn"."""
    from textdet2.data.catalog import register_pages

    folder, pages = tmp_path_factory.mktemp("drawn"), []
    for i, texts in enumerate([("TEA", "147"), ("BUS", "hat")]):
        image, words = np.full((64, 96, 3), 235, np.uint8), []
        for text, (x, y) in zip(texts, [(6 + 25 * i, 24), (40 - 30 * i, 55)], strict=True):
            cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (20, 20, 90), 2)
            right = x + cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.7, 2)[0][0]
            polygon = [[x - 2, y - 18], [right, y - 18], [right, y + 3], [x - 2, y + 3]]
            words.append(Word(np.array(polygon, float), text))
        cv2.imwrite(str(folder / f"img_{i}.png"), image)
        pages.append(Page(str(folder / f"img_{i}.png"), 96, 64, words))
    register_pages("drawn", pages)
    return pages
