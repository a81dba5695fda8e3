#!/usr/bin/env python
"""Takes screenshots of local HTML files in Chromium, labelled with each word's ink.

It needs `pip install playwright` and `chromium` on the PATH. See docs/training.md.
"""

import argparse
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from playwright.sync_api import ViewportSize, sync_playwright

from textdet2.document import Page, Word
from textdet2.io.formats import write_pages
from textdet2.io.images import load_image

_LIST_WORDS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_HIDE_TEXT = "*, ::before, ::after, ::marker { -webkit-text-fill-color: transparent !important }"
_DARK = "html { background: white; filter: invert(0.92) hue-rotate(180deg) }"
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_WINDOW: ViewportSize = {"width": 1100, "height": 720}
_FILE_SIZES = range(4_000, 300_000)  # Smaller files are redirections, and larger ones are slow.
_INK = 40  # the least change of a pixel that counts as text


def capture(tab: Any, file: Path, families: list[str], rng: random.Random) -> tuple[bytes, Page]:
    """A random part of a page, at times in another font or in dark colours."""
    tab.goto(file.absolute().as_uri())
    if families and rng.random() < 0.75:
        font = f"'{rng.choice(families)}', sans-serif"
        tab.add_style_tag(content=f":not(pre, pre *, code, code *) {{ font-family: {font} }}")
    if rng.random() < 0.2:
        tab.add_style_tag(content=_DARK)
    tab.evaluate("share => scrollTo(0, share * document.body.scrollHeight)", rng.uniform(-0.3, 0.8))
    png, found = tab.screenshot(), tab.evaluate(_LIST_WORDS)
    tab.add_style_tag(content=_HIDE_TEXT)
    ink = cv2.absdiff(load_image(png), load_image(tab.screenshot())).max(axis=2) > _INK
    return png, Page("", ink.shape[1], ink.shape[0], list(_label(ink, found)))


def _label(ink: np.ndarray, found: dict[str, Any]) -> Iterator[Word]:
    """The words, and as don't-care the pictures and whatever text belongs to no word."""
    scale, unclaimed = ink.shape[1] / _WINDOW["width"], ink.astype(np.uint8)
    for word in found["words"]:
        box = np.round(np.multiply(word["box"], scale) + np.array([0, -1, 0, 2])).astype(int)
        if (box[:2] < 0).any() or (box[2:] > ink.shape[::-1]).any():
            continue
        left, top, right, bottom = box.tolist()
        x, y, width, height = cv2.boundingRect(ink[top:bottom, left:right].astype(np.uint8))
        if width > 0.25 * (right - left) * (len(word["text"]) > 1):
            size = bottom - top  # A dash or a dot is given the height of small letters.
            upper, lower = min(y, 0.42 * size), max(y + height, 0.7 * size)
            box = np.array([left + x, top + upper, left + x + width, top + lower])
            yield Word(_corners(box, 0.05 * size + 0.4), word["text"])
            unclaimed[top:bottom, max(left - 2, 0) : right + 3] = 0
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(unclaimed, np.ones((3, 9))))
    strays = np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]])
    for box in (*strays, *np.reshape(found["pictures"], (-1, 4)) * scale):
        if box[3] > 0 and box[1] < ink.shape[0]:
            yield Word(_corners(box, 0), ignore=True)


def _corners(box: np.ndarray, margin: float) -> np.ndarray:
    return (box + margin * np.array([-1, -1, 1, 1]))[[[0, 1], [2, 1], [2, 3], [0, 3]]]


def _pages_in(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.rglob("*.html")) if file.stat().st_size in _FILE_SIZES]


def capture_all(args: argparse.Namespace) -> Iterator[Page]:
    rng = random.Random(args.seed)
    sites = [files for files in map(_pages_in, args.folders) if files]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*_OFFLINE, "--enable-lcd-text"]
        )
        tabs = [
            browser.new_page(viewport=_WINDOW, device_scale_factor=zoom, offline=True)
            for zoom in (1, 1, 1, 0.85, 1.25, 1.5, 2)
        ]
        for index in range(args.count):
            png, page = capture(rng.choice(tabs), rng.choice(rng.choice(sites)), args.fonts, rng)
            page.image = f"{index:05}.png"
            (args.output / page.image).write_bytes(png)
            yield page


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="+", type=Path, help="of HTML files; each gets a like share"
    )
    parser.add_argument("--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--fonts", nargs="+", default=[], help="installed families to set pages in")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True)
    write_pages(capture_all(arguments), "jsonl", arguments.output / "labels.jsonl")
