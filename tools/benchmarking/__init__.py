"""Times textdet2 beside RapidOCR, on the same files in one run, with accuracy beside time."""
