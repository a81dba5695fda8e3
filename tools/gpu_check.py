#!/usr/bin/env python
"""Compares a device's words with the CPU's, and prints its 1280x720 frames a second."""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from textdet2 import InputError, Reader
from textdet2.io.images import load_image

DEMO = Path(__file__).parents[1] / "docs" / "images" / "demo.jpg"
MIN_AGREEMENT = 0.95  # Words near the limit of legibility differ in 16 bits.


def count_words(reader: Reader, frames: list[np.ndarray]) -> Counter[tuple[int, str | None]]:
    pages = enumerate(reader.map(frames))
    return Counter((i, word.text) for i, page in pages for word in page.words)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", nargs="*", default=[DEMO], help="default: the demo picture")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--frames", type=int, default=500, help="how many to time")
    args = parser.parse_args()
    try:
        reader = Reader(device=args.device)
        frames = [cv2.resize(load_image(path), (1280, 720)) for path in args.images]
    except InputError as error:
        parser.error(str(error))
    expected, found = (count_words(r, frames) for r in (Reader(runtime="torch"), reader))
    same, total = (expected & found).total(), (expected | found).total()
    print(f"{same} of {total} words are the same on {args.device} and, in float32, on the CPU")
    start = time.perf_counter()
    count_words(reader, [frames[i % len(frames)] for i in range(args.frames)])
    print(f"{args.frames / (time.perf_counter() - start):.1f} frames a second")
    return int(same < MIN_AGREEMENT * total)


if __name__ == "__main__":
    sys.exit(main())
