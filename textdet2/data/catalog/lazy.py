"""Dataset dicts that are made when they are asked for, for a dataset as large as SynthText."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from detectron2.data.common import DatasetFromList
from torch.utils.data import Dataset

from textdet2.data.catalog.records import page_to_record
from textdet2.data.decoding import UnusableImageError
from textdet2.errors import InputError
from textdet2.io.formats.labels import PackedLabels

Record = dict[str, Any]


class LazyRecords(Sequence[Record], Dataset[Record]):
    """Detectron2's own loaders leave a `Dataset` as it is, where they would copy a list."""

    def __init__(self, labels: PackedLabels, flags: Record) -> None:
        self.labels, self._flags = labels, flags

    def __len__(self) -> int:
        return len(self.labels.pages)

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        try:
            page = self.labels.page(index)
        except InputError as error:
            raise UnusableImageError(str(error)) from None
        return page_to_record(page, int(index) % len(self), self.labels.exif) | self._flags


def count_words(records: Sequence[Record]) -> np.ndarray:
    """The words of each image, less the don't-care regions."""
    if isinstance(records, LazyRecords):
        return records.labels.pages.word_counts()
    return np.array([sum(not word.get("iscrowd") for word in r["annotations"]) for r in records])


def shareable(records: Sequence[Record]) -> Sequence[Record]:
    """The records in buffers, which loader processes share. Python objects would be copied."""
    return records if isinstance(records, LazyRecords) else DatasetFromList(records, copy=False)
