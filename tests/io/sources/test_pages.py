import io
import os
import subprocess
import sys
import weakref

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image

from textdet2 import InputError
from textdet2.io.images import image_size, load_image
from textdet2.io.sources import Remainder, load_only_page, load_pages

CARD = Image.new("RGB", (96, 64), "white")
CARD.paste("red", (0, 0, 32, 32))


def tiff(pages):
    images = [Image.new("L", (8, 6), 10 * number) for number in range(1, pages + 1)]
    images[0].save(buffer := io.BytesIO(), "TIFF", save_all=True, append_images=images[1:])
    return buffer.getvalue()


def shades(image):
    return [(page.number, page.pixels[0, 0, 0]) for page in load_pages(image)]


def test_only_the_pages_of_a_longer_file_are_numbered():
    assert shades(tiff(1)) == [(None, 10)]
    assert shades(tiff(3)) == [(1, 10), (2, 20), (3, 30)]
    with pytest.raises(InputError, match="3 pages"):
        load_only_page(tiff(3))


def test_a_remainder_leaves_out_what_is_done():
    assert shades(Remainder(tiff(3), frozenset({1, 3}))) == [(2, 20)]
    assert shades(Remainder(tiff(1), frozenset({1}))) == []


def test_the_stream_keeps_no_pixels():
    pages = load_pages(tiff(2))
    pixels = weakref.ref(next(pages).pixels)
    assert pixels() is None


def test_a_file_object_is_read_whole_and_left_open(tmp_path):
    (path := tmp_path / "scan.tif").write_bytes(tiff(2))
    with path.open("rb") as file:
        file.read(5)
        _, second = load_pages(file)
        assert not file.closed
    assert second.name == str(path)
    np.testing.assert_array_equal(load_image(second.image, page=2), second.pixels)


def test_a_stream_that_cannot_seek():
    source, sink = os.pipe()
    os.write(sink, tiff(2))
    os.close(sink)
    with os.fdopen(source, "rb") as stream:
        assert shades(stream) == [(1, 10), (2, 20)]


def test_a_text_file_and_a_closed_one_are_errors():
    closed = io.BytesIO(tiff(1))
    closed.close()
    for file, message in ((io.StringIO("a"), '"rb"'), (closed, "closed file")):
        (page,) = load_pages(file)
        assert message in page.error


def encode(format, orientation=1):
    import pillow_avif  # noqa: F401

    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    CARD.save(buffer := io.BytesIO(), format, exif=exif.tobytes(), quality=90)
    return buffer.getvalue()


@pytest.mark.parametrize("format", ["AVIF", "HEIF"])
@pytest.mark.parametrize(("orientation", "degrees"), [(1, 0), (3, 180), (6, 270)])
def test_avif_and_heic_are_turned_once(format, orientation, degrees):
    data, shown = encode(format, orientation), CARD.rotate(degrees, expand=True)
    assert image_size(data) == shown.size
    assert abs(load_image(data) - np.asarray(shown, int)).mean() < 4


@pytest.mark.parametrize("format", ["AVIF", "HEIF"])
def test_their_plugins_need_no_registering(format):
    code = (
        "import sys; from textdet2.io.images import load_image; "
        "print(load_image(sys.stdin.buffer).shape)"
    )
    done = subprocess.run([sys.executable, "-c", code], input=encode(format), capture_output=True)
    assert done.stdout == b"(64, 96, 3)\n"


@pytest.mark.parametrize("format", ["AVIF", "HEIF"])
def test_a_cut_avif_or_heic_is_one_line_of_error(format):
    data = encode(format)
    # The last cut reaches past a HEIC's EXIF, without which its pixels are still whole.
    for end in (40, len(data) // 2, len(data) - 60):
        (page,) = load_pages(data[:end])
        assert page.pixels is None and "\n" not in page.error


@pytest.mark.parametrize(
    ("module", "extra", "data"),
    [("pillow_heif", "heic", b"\0\0\0\x10ftypheic\0\0\0\0"), ("pypdfium2", "pdf", b"%PDF-1.7")],
)
def test_a_missing_extra_is_named(monkeypatch, module, extra, data):
    monkeypatch.setitem(sys.modules, module, None)
    (page,) = load_pages(data)
    assert f"textdet2[{extra}]" in page.error
