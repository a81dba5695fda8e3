"""Per-instance values of uneven size that index and concatenate like `Boxes`."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
import torch
from detectron2.structures import Boxes


class ListField[T]:
    """One Python object for each instance. The objects stay on the host whatever the device."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self.items = list(items)

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __getitem__(self, index: Any) -> Any:
        """The item at an integer; a field of the same kind for a slice, a mask or indices."""
        if isinstance(index, int | np.integer):
            return self.items[index]
        if isinstance(index, torch.Tensor):
            index = index.cpu().numpy()
        chosen = np.atleast_1d(np.arange(len(self))[index])
        return self._with_items(self.items[i] for i in chosen)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.items!r})"

    def tolist(self) -> list[T]:
        return list(self.items)

    def to(self, *args: Any, **kwargs: Any) -> Self:
        return self

    @classmethod
    def cat(cls, fields: Sequence[Self]) -> Self:
        items = [item for field in fields for item in field.items]
        return fields[0]._with_items(items) if fields else cls()

    def _with_items(self, items: Iterable[Any]) -> Self:
        field = copy.copy(self)
        field.items = list(items)
        return field


class Texts(ListField[str | None]):
    """Transcriptions. In labels, None stands for one that is unknown."""


class Polygons(ListField[np.ndarray]):
    """One (P, 2) float32 array of x and y for each instance, each with its own P."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        super().__init__(np.asarray(item, np.float32).reshape(-1, 2) for item in items)

    def scale(self, scale_x: float, scale_y: float) -> None:
        self.items = [polygon * np.array([scale_x, scale_y], np.float32) for polygon in self]

    def clip(self, box_size: tuple[int, int]) -> None:
        """Moves the vertices that lie outside an image of (height, width) onto its border."""
        self.items = [polygon.clip(0, np.array(box_size[::-1], np.float32)) for polygon in self]

    def get_bounding_boxes(self) -> Boxes:
        corners = np.array([(polygon.min(0), polygon.max(0)) for polygon in self], np.float32)
        return Boxes(torch.from_numpy(corners.reshape(-1, 4)))
