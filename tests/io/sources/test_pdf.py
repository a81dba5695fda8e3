from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from textdet2.io.images import image_size, load_image
from textdet2.io.sources import load_pages, pdf

RED_CORNER = "1 0 0 rg 0 36 36 36 re f"  # at the top left of a page 72 points high
# The standard handler's entries, with a hash that the empty password does not fit.
LOCKED = f"/Encrypt <</Filter/Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}>>>"


def document(*pages, catalog="", trailer="", more=()):
    """A PDF whose pages have these entries. The objects of `more` are numbered from 4."""
    first = 4 + len(more)
    kids = " ".join(f"{first + i} 0 R" for i in range(len(pages)))
    objects = [
        f"<</Type/Catalog /Pages 2 0 R {catalog}>>",
        f"<</Type/Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 144 72]>>",
        f"<</Length {len(RED_CORNER)}>>\nstream\n{RED_CORNER}\nendstream",
        *more,
        *(
            "null" if page is None else f"<</Type/Page /Parent 2 0 R /Contents 3 0 R {page}>>"
            for page in pages
        ),
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R {trailer}>>\n%%EOF\n".encode()


def test_pages_are_rendered_at_200_dpi_as_a_viewer_shows_them(tmp_path):
    (path := tmp_path / "Straße.pdf").write_bytes(document("", "/Rotate 90"))
    upright, turned = load_pages(path)
    assert (upright.number, upright.pixels.shape, turned.number) == (1, (200, 400, 3), 2)
    assert upright.pixels[[50, 150], 50].tolist() == [[255, 0, 0], [255, 255, 255]]
    np.testing.assert_array_equal(turned.pixels, np.rot90(upright.pixels, -1))
    assert image_size(path, page=2) == (200, 400)


def test_text_before_the_signature_does_not_matter():
    assert load_image(b"Content-Type: application/pdf\r\n\r\n" + document("")).shape[0] == 200


@pytest.mark.parametrize("box", ["595.3 841.9", "14400 14400", "2000000000 1", "0.01 0.01"])
def test_a_page_of_any_size_is_bounded_and_as_large_as_stated(box, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGE_PIXELS", 4_000_000)
    data = document(f"/MediaBox [0 0 {box}]")
    width, height = image_size(data)
    assert (width - 1) * (height - 1) <= pdf.MAX_PAGE_PIXELS and width <= pdf.MAX_PAGE_SIDE + 1
    assert load_image(data).shape == (height, width, 3)


def test_what_was_typed_into_a_form_shows():
    field = (
        "<</Type/Annot /Subtype/Widget /FT/Tx /T (name) /V (Harbour) /F 4 /Rect [50 5 140 30] "
        "/DA (/Helv 14 Tf 0 g)>>"
    )
    data = document("/Annots [4 0 R]", catalog="/AcroForm <</Fields [4 0 R]>>", more=[field])
    assert load_image(data)[110:, 130:].min() < 64


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (document("", trailer=LOCKED), "encrypted"),
        (document("")[:60], "damaged"),
        (document(), "without pages"),
    ],
)
def test_a_file_that_cannot_be_opened_says_why(tmp_path, data, message):
    (tmp_path / "a.pdf").write_bytes(data)
    (page,) = load_pages(tmp_path / "a.pdf")
    assert "a.pdf: the PDF is" in page.error and message in page.error


def test_a_damaged_page_costs_no_other():
    errors = [page.error for page in load_pages(document("", None, ""))]
    assert errors == [None, "image: the PDF is damaged at page 2", None]


def test_damage_is_read_or_reported_but_never_a_crash():
    data, rng = document("", "/Rotate 90"), np.random.default_rng(0)
    cuts = rng.integers(9, len(data), size=100)
    pages = [page for i in cuts for page in load_pages(data[:i] + data[i + rng.integers(9) :])]
    assert {(page.pixels is None, page.error is None) for page in pages} == {
        (True, False),
        (False, True),
    }


def test_threads_take_turns_inside_pdfium(monkeypatch):
    import pypdfium2

    render, inside, crowds = pypdfium2.PdfPage.render, [], []

    def watched(page, *args, **options):
        inside.append(page)
        bitmap = render(page, *args, **options)
        crowds.append(len(inside))
        inside.remove(page)
        return bitmap

    monkeypatch.setattr(pypdfium2.PdfPage, "render", watched)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(load_image, [document("/MediaBox [0 0 595 842]")] * 32))
    assert crowds == [1] * 32
