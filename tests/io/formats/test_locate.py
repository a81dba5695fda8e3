import base64
import json

import numpy as np
import pytest
from PIL import ExifTags, Image

from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.formats import read_labels
from textdet2.io.formats.crops import is_crop
from textdet2.io.formats.names import image_key
from textdet2.io.formats.orientation import to_stored_pixels
from textdet2.io.images import load_image

LINE = "1,2,5,2,5,4,1,4,a"


def make(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            Image.new("RGB", (8, 6)).save(root / name)
        else:
            (root / name).write_text(text)


@pytest.mark.parametrize(
    ("label", "image"),
    [
        ("set/gt_a.txt", "set/a.jpg"),
        ("set/a.jpg.txt", "set/A.JPG"),
        ("set/0001001.txt", "set/1001.png"),
        ("set/a.1.txt", "set/images/a.1.png"),
        ("set/gt/a.txt", "set/Images/a.png"),
        ("set/gt/a.txt", "set/a.png"),
        ("set/labels/val/a.txt", "set/images/val/a.png"),
        ("icdar2015/Challenge4_Test_Task1_GT/gt_a.txt", "icdar2015/ch4_test_images/a.jpg"),
    ],
)
def test_images_are_found_in_the_usual_places(tmp_path, label, image):
    make(tmp_path, {label: LINE, image: None})
    (page,) = read_labels((tmp_path / label).parent)
    assert (page.image, page.width, page.height) == (str(tmp_path / image), 8, 6)


def test_paths_from_another_machine_match_by_their_ending(tmp_path):
    labels = "C:\\old\\val\\a.jpg\t[]\n/old/train/a.jpg\t[]"
    make(tmp_path, {"l.txt": labels, "new/train/a.jpg": None, "new/val/a.jpg": None})
    pages = read_labels(tmp_path / "l.txt", images=tmp_path / "new")
    assert [page.image for page in pages] == [
        str(tmp_path / f"new/{s}/a.jpg") for s in ("val", "train")
    ]


def test_paths_may_count_from_the_current_folder(tmp_path, monkeypatch):
    make(tmp_path, {"out/deep/l.txt": "photos/a.jpg\t[]", "photos/a.jpg": None})
    monkeypatch.chdir(tmp_path)
    assert read_labels("out/deep/l.txt")[0].image == str(tmp_path / "photos/a.jpg")


def test_a_label_that_fits_two_images_is_refused(tmp_path):
    make(tmp_path, {"a.txt": LINE, "a.jpg": None, "a.png": None})
    with pytest.raises(InputError, match="fits both"):
        read_labels(tmp_path)


def test_some_missing_images_warn_and_all_missing_is_an_error(tmp_path, caplog):
    make(tmp_path, {"set/a.txt": LINE, "set/b.txt": LINE})
    with pytest.raises(InputError, match="none of its images"):
        read_labels(tmp_path / "set")
    make(tmp_path, {"set/a.jpg": None})
    assert len(read_labels(tmp_path / "set")) == 1
    assert "left out 1 labels" in caplog.text


def test_a_label_means_the_converted_copy_of_a_photo_or_pdf(tmp_path):
    make(tmp_path, {"a.txt": LINE, "a.jpg": None, "a.HEIC": "", "a.pdf": ""})
    assert read_labels(tmp_path)[0].image == str(tmp_path / "a.jpg")


def test_labelme_brings_its_own_copy_of_a_missing_image(tmp_path):
    make(tmp_path, {"a.png": None})
    data = base64.b64encode((tmp_path / "a.png").read_bytes()).decode()
    make(tmp_path, {"a.json": json.dumps({"shapes": [], "imagePath": "a.png", "imageData": data})})
    assert read_labels(tmp_path)[0].image == str(tmp_path / "a.png")
    (tmp_path / "a.png").unlink()
    assert load_image(read_labels(tmp_path)[0].image).shape == (6, 8, 3)


def test_a_crop_fills_its_image(tmp_path):
    make(tmp_path, {"1.txt": "1,000", "1.png": None, "2.txt": "Hi", "2.png": None})
    pages = read_labels(tmp_path)
    assert [page.text for page in pages] == ["1,000", "Hi"] and all(map(is_crop, pages))
    assert pages[0].words[0].polygon.tolist() == [[0, 0], [8, 0], [8, 6], [0, 6]]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_results_turn_back_onto_the_stored_pixels(tmp_path, orientation):
    image, exif, path = Image.new("L", (8, 6)), Image.Exif(), str(tmp_path / "a.png")
    image.putpixel((2, 1), 255)
    exif[ExifTags.Base.Orientation] = orientation
    image.save(path, exif=exif)
    seen = load_image(path)[..., 0]
    word = Word(np.argwhere(seen)[:, ::-1] + 0.5)
    page = to_stored_pixels(Page(path, *seen.shape[::-1], [word]), path)
    assert (page.width, page.height, page.words[0].polygon.tolist()) == (8, 6, [[2.5, 1.5]])


def test_a_name_of_zeros_is_a_name():
    assert image_key("0.png") == image_key("gt_000.txt") != image_key("")
