"""Lets `python -m textdet2` stand for the `textdet2` command."""

import sys

from textdet2.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
