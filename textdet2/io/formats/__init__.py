"""Label and result formats, one module each."""

from textdet2.io.formats.labels import Labels, parse_labels, read_labels
from textdet2.io.formats.parsing import Log
from textdet2.io.formats.registry import READERS

__all__ = ["READERS", "Labels", "Log", "parse_labels", "read_labels"]
