"""Benchmarks and users' label files as Detectron2 datasets."""

from textdet2.data.catalog.lazy import count_words, shareable
from textdet2.data.catalog.records import page_to_record, record_to_page
from textdet2.data.catalog.register import register_builtin, register_labels, register_pages

__all__ = [
    "count_words",
    "page_to_record",
    "record_to_page",
    "register_builtin",
    "register_labels",
    "register_pages",
    "shareable",
]
