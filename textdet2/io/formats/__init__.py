"""Label and result formats, one module each."""

from textdet2.io.formats.labels import Labels, parse_labels, read_labels
from textdet2.io.formats.parsing import Log
from textdet2.io.formats.registry import PARSERS
from textdet2.io.formats.writing import WRITERS, write_pages

__all__ = ["PARSERS", "WRITERS", "Labels", "Log", "parse_labels", "read_labels", "write_pages"]
