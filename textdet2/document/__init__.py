"""Words, lines, blocks and pages: the one in-memory form of both labels and results."""

from textdet2.document.page import Block, Line, Page, Word

__all__ = ["Block", "Line", "Page", "Word"]
