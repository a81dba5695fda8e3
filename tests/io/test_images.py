import io

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin

from textdet2 import InputError
from textdet2.io.files import atomic_write
from textdet2.io.images import image_size, load_image
from textdet2.io.sources import MAX_PIXELS, load_pages

RGB = np.random.default_rng(0).integers(0, 256, (300, 20, 3), np.uint8)
GREY = np.arange(256, dtype=np.uint8).reshape(8, 32)


def encode(image, format="PNG", **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def count_pages(image):
    return len(list(load_pages(image)))


def test_every_kind_of_source_gives_the_same_pixels(tmp_path):
    image = Image.fromarray(RGB)
    image.save(path := tmp_path / "Straße 測試 [1].PNG")
    for source in (
        path,
        str(path),
        encode(image),
        image,
        RGB,
        np.asfortranarray(RGB),
        RGB.astype(float),
    ):
        pixels = load_image(source)
        assert pixels.flags.c_contiguous
        np.testing.assert_array_equal(pixels, RGB)


@pytest.mark.parametrize(
    "values",
    [
        GREY * np.uint16(257),
        GREY * np.uint16(4) + 100,
        GREY / np.float32(255),
        GREY.astype(np.int32) - 99,
    ],
)
def test_deep_and_part_range_images_are_stretched(values):
    for source in (values, encode(Image.fromarray(values), "TIFF")):
        np.testing.assert_array_equal(load_image(source), np.dstack([GREY] * 3))


@pytest.mark.parametrize("hidden", [0, 255])
@pytest.mark.parametrize(("ink", "ground"), [(0, 255), (255, 0)])
def test_transparent_ink_gets_a_contrasting_ground(ink, ground, hidden):
    is_ink = GREY > 200
    array = np.dstack([np.where(is_ink, ink, hidden), 255 * is_ink]).astype(np.uint8)
    rgba = Image.fromarray(array).convert("RGBA")
    for source in (array, rgba, encode(rgba.quantize())):
        np.testing.assert_array_equal(load_image(source)[..., 0], np.where(is_ink, ink, ground))


DEFECTS = {
    "hot pixel": (np.s_[3, 3], 65535),
    "hot cluster": (np.s_[3:7, 3:7], 65535),
    "hot column": (np.s_[:, 3], 65535),
    "dead row": (np.s_[3], 0),
    "scattered": (np.s_[3::47, 3::59], 40000),
}


@pytest.mark.parametrize("noise", [0, 4])
@pytest.mark.parametrize("defect", DEFECTS)
def test_a_sensors_defects_do_not_blank_a_dim_scan(print_text, defect, noise):
    word = np.asarray(print_text("Harbour", 14).convert("L"), np.uint16)
    scan = 9000 + np.pad(word, 300, constant_values=255)  # under a thousandth of it is ink
    scan += np.random.default_rng(0).integers(noise + 1, size=scan.shape, dtype=np.uint16)
    clean = load_image(scan)
    where, value = DEFECTS[defect]
    scan[where] = value
    sound = scan != value
    assert clean.min() == 0 and np.median(clean) > 250
    np.testing.assert_allclose(load_image(scan)[sound], clean[sound], atol=2)


def test_hairlines_alone_are_no_defect():
    scan = np.full((40, 40), 900, np.uint16)
    scan[20] = 100
    assert load_image(scan)[19:21, 0, 0].tolist() == [255, 0]


@pytest.mark.parametrize("share", [0.02, 0.5, 0.98])
def test_white_ink_and_black_ink_both_show(share):
    image = np.zeros((20, 400, 2), np.uint8)
    image[5:15, ::4, 1] = 255
    image[:, : round(400 * share), 0] = 255
    assert 90 < load_image(image)[0, 0, 0] < 165


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF"])
def test_exif_orientation(orientation, format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = encode(Image.fromarray(RGB), format, exif=exif)
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    np.testing.assert_array_equal(load_image(data), shown)
    assert image_size(data) == shown.size == ((300, 20) if orientation > 4 else (20, 300))
    if format != "TIFF":
        assert load_image(data, exif=False).shape == RGB.shape


def test_pages():
    first, second = Image.fromarray(RGB), Image.fromarray(GREY)
    tiff = encode(first, "TIFF", save_all=True, append_images=[second])
    assert count_pages(tiff) == 2
    assert load_image(tiff, page=2).shape == (8, 32, 3)
    assert count_pages(encode(first, "GIF", save_all=True, append_images=[first.rotate(9)])) == 1


JPEG = encode(Image.fromarray(RGB), "JPEG")


@pytest.mark.parametrize(
    "content", [b"", b"plain text", JPEG[: len(JPEG) // 2], JPEG[:30], b"%!PS-Adobe-3.0 EPSF-3.0"]
)
def test_bad_files_are_named(tmp_path, content):
    (tmp_path / "bad.jpg").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.jpg: \w"):
        load_image(tmp_path / "bad.jpg")


@pytest.mark.parametrize(
    "source",
    [
        np.zeros((3, 9, 9)),
        np.zeros(5),
        np.zeros((0, 4)),
        np.full((2, 2), np.nan),
        np.zeros((2, 2), complex),
        None,
    ],
)
def test_bad_arrays_are_refused(source):
    with pytest.raises(InputError, match="image"):
        load_image(source)


@pytest.mark.parametrize("side", [13_300, 50_000])
def test_the_size_limit_is_checked_before_decoding(side):
    with pytest.raises(InputError, match=f"limit of {MAX_PIXELS:,}"):
        load_image(f"P5 {side} {side} 255\n".encode())


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (path := tmp_path / "result").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("suffix", "dtype"), [(".png", np.uint16), (".tif", np.uint16), (".tif", np.float64)]
)
def test_deep_colour_keeps_its_low_bits(suffix, dtype):
    data = cv2.imencode(suffix, RGB[..., ::-1].astype(dtype))[1].tobytes()
    np.testing.assert_array_equal(load_image(data), RGB)
    assert image_size(data) == (20, 300)


def test_a_mask_of_zeros_and_ones():
    np.testing.assert_array_equal(load_image((GREY > 99).view(np.uint8))[..., 0], 255 * (GREY > 99))


def test_broken_metadata_does_not_matter():
    data = encode(Image.fromarray(RGB), exif=b"Exif\0\0nonsense here")
    np.testing.assert_array_equal(load_image(data), RGB)


def test_a_preview_is_no_page():
    with TiffImagePlugin.AppendingTiffWriter(file := io.BytesIO()) as tiff:
        for pixels, is_preview in ((RGB, 0), (GREY, 1)):
            tags = {ExifTags.Base.NewSubfileType: is_preview}
            Image.fromarray(pixels).save(tiff, "TIFF", tiffinfo=tags)
            tiff.newFrame()
        content = file.getvalue()
    assert Image.open(io.BytesIO(content)).n_frames == 2
    assert count_pages(content) == 1


def test_the_pages_before_a_cut_are_read():
    image = Image.fromarray(RGB)
    tiff = encode(image, "TIFF", save_all=True, append_images=[image] * 2, compression="tiff_lzw")
    cut = tiff[: len(tiff) // 2]
    assert count_pages(cut) == 2
    np.testing.assert_array_equal(load_image(cut, page=1), RGB)
    with pytest.raises(InputError, match="cut short at page 2"):
        load_image(cut, page=2)
