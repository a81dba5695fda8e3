"""Kinds of image that break other OCR tools, read with default settings."""

import io
import random

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageOps

TEXT = "Harbour Market"
WORDS = ["harbour", "window", "market", "yellow", "river", "bridge", "coffee", "number", "letter"]


def saved(image, format="PNG", **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def transparent(image, ink):
    result = Image.new("RGBA", image.size, ink)
    result.putalpha(ImageOps.invert(image.convert("L")))
    return result


def deep(image, scale, offset, dtype):
    return Image.fromarray((np.asarray(image.convert("L"), float) * scale + offset).astype(dtype))


def exif_turned(image):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif)


def placed(image, size, at):
    page = Image.new("RGB", size, "white")
    page.paste(image, at)
    return page


ENCODINGS = {
    "dark ink on nothing": lambda image: saved(transparent(image, "black")),
    "light ink on nothing": lambda image: saved(transparent(image, "white")),
    "grey with alpha": lambda image: saved(transparent(image, "black").convert("LA")),
    "palette": lambda image: saved(image.quantize(8), "GIF"),
    "CMYK": lambda image: saved(image.convert("CMYK"), "JPEG"),
    "1-bit": lambda image: saved(
        image.convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4"
    ),
    "16-bit": lambda image: saved(deep(image, 257, 0, np.uint16)),
    "10 bits of 16": lambda image: saved(deep(image, 3, 256, np.uint16)),
    "float": lambda image: saved(deep(image, 1 / 255, 0, np.float32), "TIFF"),
    "faint": lambda image: saved(deep(image, 0.06, 120, np.uint8)),
    "EXIF": exif_turned,
}


@pytest.mark.parametrize("kind", ENCODINGS)
def test_encodings(reader, print_text, kind):
    assert reader(ENCODINGS[kind](print_text())).text == TEXT


@pytest.mark.parametrize("degrees", [25, 90, 135, 180, 220, 270, 310])
def test_any_turn(reader, print_text, degrees):
    text = "Harbour Market\nyellow window"
    image = print_text(text).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor="white")
    assert reader(image).text == text


@pytest.mark.parametrize(("size", "margin"), [(12, 0.3), (24, 0), (120, 0), (400, 0.1), (900, 0.2)])
def test_text_that_fills_its_image(reader, print_text, size, margin):
    assert reader(print_text("Harbour", size, margin)).text == "Harbour"


@pytest.mark.parametrize(
    ("size", "at"),
    [((5000, 3500), (4100, 2900)), ((300, 9000), (20, 7000)), ((9000, 30), (6000, 0))],
)
def test_small_text_in_a_large_or_thin_image(reader, print_text, size, at):
    (first, second) = reader(placed(print_text(size=18, margin=0.3), size, at)).words
    assert f"{first.text} {second.text}" == TEXT
    assert first.polygon[0] == pytest.approx(np.add(at, 5), abs=6)


@pytest.mark.parametrize("size", [(1, 1), (64, 64), (5000, 1), (1, 5000), (2500, 2000)])
@pytest.mark.parametrize("colour", ["white", "black"])
def test_blank_images(reader, size, colour):
    assert reader(Image.new("RGB", size, colour)).words == []


@pytest.mark.parametrize(
    "number", ["5500000000000004", "111122223333444455556666", "90817263544536271809112233"]
)
def test_long_numbers(reader, print_text, number):
    assert reader(print_text(number, 32)).text == number


def test_monospaced_prices_stay_whole(reader, print_text):
    text = "BREAD 12.50\nBUTTER 48.00\nTOTAL 60.50"
    assert reader(print_text(text, 26, font="DejaVuSansMono.ttf")).text == text


def test_dense_page(reader, print_text):
    rng = random.Random(0)
    text = "\n".join(" ".join(rng.choices(WORDS, k=12)) for _ in range(40))
    assert reader(placed(print_text(text, 22), (1700, 2300), (100, 100))).text == text


@pytest.mark.parametrize(("ink", "emblem"), [("black", "gold"), ("white", "navy")])
def test_a_transparent_logo_with_an_emblem(reader, print_text, ink, emblem):
    logo = transparent(placed(print_text(), (600, 200), (200, 40)), ink)
    ImageDraw.Draw(logo).ellipse((20, 20, 180, 180), emblem)
    assert TEXT in reader(logo).text


def test_a_read_only_array_that_needs_no_resizing(reader, print_text):
    assert reader(np.asarray(placed(print_text(), (768, 704), (100, 100)))).text == TEXT
