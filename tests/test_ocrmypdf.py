import numpy as np
import ocrmypdf
import pypdfium2
import pytest
from PIL import Image

from textdet2.ocrmypdf import Engine

LINES = ["Their neighbour sold every", "lantern on Friday morning"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the PDF that OCRmyPDF makes of some pages, with no Tesseract within its reach."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def make(images, **options):
        scan, output = tmp_path / "scan.pdf", tmp_path / "searchable.pdf"
        images[0].save(scan, save_all=True, append_images=images[1:], resolution=150)
        defaults = {"output_type": "pdf", "optimize": 0, "jobs": 1, "progress_bar": False}
        ocrmypdf.ocr(scan, output, plugins=["textdet2.ocrmypdf"], **defaults, **options)
        return pypdfium2.PdfDocument(output)

    return make


@pytest.fixture(scope="module")
def scan(print_text):
    return print_text("\n".join(LINES), size=26)


def test_a_search_finds_each_word_where_it_is_on_pages_of_any_turn(run, scan, tmp_path):
    images = [scan.rotate(turn, expand=True, fillcolor="white") for turn in (0, 90, 180, 270, -3)]
    pdf = run([*images, Image.new("RGB", (99, 99), "white")], sidecar=tmp_path / "text.txt")
    for page, image in zip(pdf, images, strict=False):
        text, boxes = page.get_textpage(), []
        for word in " ".join(LINES).split():
            start, count = text.search(word, match_whole_word=True).get_next()
            boxes += [text.get_charbox(i, loose=True) for i in range(start, start + count)]
        (left, bottom), (right, top) = np.min(boxes, 0)[:2], np.max(boxes, 0)[2:]
        found = np.array([left, page.get_height() - top, right, page.get_height() - bottom])
        ink = image.convert("L").point(lambda grey: grey < 128).getbbox()
        np.testing.assert_allclose(found * 150 / 72, ink, atol=16)
    assert not pdf[5].get_textpage().get_text_range()
    assert (tmp_path / "text.txt").read_text().count("\n".join(LINES)) == len(images)
    assert "textdet2" in pdf.get_metadata_value("Creator")


@pytest.mark.parametrize("turn", [90, 180])
def test_rotate_pages_turns_a_page_upright(run, scan, turn):
    (page,) = run([scan.rotate(turn, expand=True)], rotate_pages=True)
    assert page.get_rotation() == turn
    assert page.get_textpage().search(LINES[0]).get_next()


def test_the_skew_is_what_undoes_it(scan, tmp_path):
    scan.rotate(3, Image.Resampling.BICUBIC, True, fillcolor="white").save(tmp_path / "a.png")
    options = ocrmypdf.OcrOptions(input_file="a.pdf", output_file="b.pdf", jobs=1)
    assert Engine.get_deskew(tmp_path / "a.png", options) == pytest.approx(-3, abs=0.7)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"pdf_renderer": "sandwich"}, "sandwich"), ({"textdet2_recognizer": "no.onnx"}, "no.onnx")],
)
def test_bad_options_are_refused(run, scan, options, message):
    with pytest.raises(ocrmypdf.BadArgsError, match=message):
        run([scan], **options)
