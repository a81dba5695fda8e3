"""Words and pages: the one in-memory form of both labels and results."""

from textdet2.document.page import Page, Word

__all__ = ["Page", "Word"]
