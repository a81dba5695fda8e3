"""The page, in Chromium or Chrome: the one that $CHROMIUM names, or else the one on the PATH."""

import json
import os
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from textdet2.document import Word
from textdet2.reader import Result

MARKUP = '<img src=x onerror="alert(1)">'
SEND = """([type, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "sign.png"));
  const options = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
  document.body.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, options));
}"""


@pytest.fixture(scope="module")
def browser():
    found = filter(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    if not (name := os.environ.get("CHROMIUM") or next(found, None)):
        pytest.skip("needs Chromium on the PATH, or named in $CHROMIUM")
    path = shutil.which(name)
    assert path, f"$CHROMIUM names {name}, which is not there"
    with sync_playwright() as playwright:
        # No name resolves, so the browser's own services reach nothing.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[offline, "--no-proxy-server"])


@pytest.fixture
def visit(browser):
    """Opens a server's page, which may fetch nothing else and must raise no error."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    expect.set_options(timeout=60_000)

    def open_page(client):
        own = (url := str(client.base_url)), "blob:", "data:"
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(url)
        return page

    yield open_page
    context.close()
    assert not faults


def choose(page, data, name="sign.png"):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose an image").click()
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": data})


def test_outlines_and_text_highlight_each_other_and_can_be_taken_away(visit, serve, printed):
    page = visit(serve())
    choose(page, printed("Harbour Market\nGarden"))
    words, outlines = page.locator(".text span"), page.locator("polygon")
    expect(words).to_have_text(["Harbour", "Market", "Garden"])
    words.nth(2).hover()
    expect(page.locator("polygon.active")).to_have_count(1)
    expect(outlines.nth(2)).to_have_class("active")
    picture = page.locator("image").bounding_box()
    page.mouse.move(picture["x"] + 0.7 * picture["width"], picture["y"] + 0.33 * picture["height"])
    expect(page.locator("span.active")).to_have_text("Market")

    page.get_by_role("button", name="Copy text").click()
    expect(page.get_by_role("status")).to_contain_text("copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert [line for line in copied.splitlines() if line] == ["Harbour Market", "Garden"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Save JSON").click()
    assert download.value.suggested_filename == "sign.json"
    assert json.loads(download.value.path().read_text())["words"][1]["text"] == "Market"

    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert words.first.bounding_box()["y"] > outlines.last.bounding_box()["y"]


def test_drop_paste_a_pdf_and_a_bad_file(visit, serve, printed):
    page = visit(serve())
    for event, text in [("drop", "Harbour"), ("paste", "Market")]:
        page.evaluate(SEND, [event, list(printed(text))])
        expect(page.locator(".text")).to_have_text(text)
    choose(page, printed("First", "Second", format="PDF"), "scan.pdf")
    expect(page.locator(".text")).to_have_text(["First", "Second"])
    choose(page, b"notes", "notes.png")
    expect(page.get_by_role("status")).to_contain_text("notes.png: empty, damaged")
    expect(page.get_by_role("button", name="Copy text")).to_be_disabled()


class MarkupReader:
    """Reads what no font could make a model read for certain."""

    concurrent_batches = 1

    def is_full_batch(self, pages):
        return bool(pages)

    def process(self, pages, task):
        box = np.array([[0, 0], [40, 0], [40, 20], [0, 20]])
        words = [Word(box, MARKUP, 1, 0.5, 0), Word(box + 50, "&amp;", 1, 0.99, 0)]
        return [Result(page.name, 100, 100, words) for page in pages]


def test_text_stays_text_and_doubt_is_marked(visit, serve, printed):
    page = visit(serve(MarkupReader()))
    choose(page, printed("Harbour"), "<b>sign.png")
    expect(page.locator(".text")).to_have_text(f"{MARKUP} &amp;")
    expect(page.get_by_role("status")).to_contain_text("<b>sign.png: 2 words, 1 of them doubtful")
    expect(page.locator("span.doubtful")).to_have_text(MARKUP)
    expect(page.locator("polygon.doubtful")).to_have_count(1)
    expect(page.locator("img, b")).to_have_count(0)
