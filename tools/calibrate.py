#!/usr/bin/env python
"""Gives a model file the ranges with which it computes in integers. See docs/export.md."""

import argparse
from pathlib import Path

from textdet2.calibration import MIN_CROPS, calibrate
from textdet2.errors import InputError
from textdet2.io.formats import parse_labels

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a .safetensors file, which is rewritten")
    parser.add_argument("labels", nargs="+", help="its training labels or splits")
    args = parser.parse_args()
    try:
        if not calibrate(args.model, map(parse_labels, args.labels)):
            parser.error(f"the model read fewer than {MIN_CROPS} lines in these images")
    except InputError as error:
        parser.error(str(error))
