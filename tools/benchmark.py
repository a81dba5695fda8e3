#!/usr/bin/env python
"""Times textdet2 beside RapidOCR. See docs/results.md."""

from benchmarking.report import main

if __name__ == "__main__":
    main()
