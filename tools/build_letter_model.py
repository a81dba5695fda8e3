#!/usr/bin/env python
"""Fits the spelling prior to word lists. See docs/model-card.md."""

import argparse
from pathlib import Path

from textdet2.model_zoo.language import build_letter_model

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="UTF-8 word lists or running text")
    parser.add_argument("--output", required=True, type=Path)
    args = parser.parse_args()
    build_letter_model(args.files, args.output)
