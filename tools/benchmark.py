#!/usr/bin/env python
"""Times textdet2 beside RapidOCR. See docs/results.md."""

from textdet2.benchmark.report import main

if __name__ == "__main__":
    main()
