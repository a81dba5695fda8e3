"""Masks that cost no memory until they are looked at."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch
from detectron2.structures import PolygonMasks, polygons_to_bitmask

from textdet2.structures.fields import ListField


class LazyMasks(ListField[Any], PolygonMasks):
    """Polygons that pass for `pred_masks` with the stock `Visualizer` and `COCOEvaluator`.

    Bitmaps of a dense page would take gigabytes. Iterating draws one (H, W) bool tensor at a
    time, which is what the evaluator does. The visualizers take its `polygons`, or the same
    through `np.asarray`. `tensor` draws them all.
    """

    def __init__(
        self, polygons: Iterable[np.ndarray] = (), image_size: tuple[int, int] = (0, 0)
    ) -> None:
        super().__init__(polygons)
        self.image_size = image_size

    def __iter__(self) -> Iterator[torch.Tensor]:
        return (self._draw([polygon]) for polygon in self.items)

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return found if isinstance(found, LazyMasks) else self._draw([found])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.fromiter(self.polygons, object, len(self))

    @property
    def polygons(self) -> list[list[np.ndarray]]:
        return [[polygon.ravel().astype(float)] for polygon in self.items]

    @property
    def tensor(self) -> torch.Tensor:
        """All the masks, as (N, H, W) bool."""
        return (
            torch.stack(list(self))
            if self
            else torch.zeros((0, *self.image_size), dtype=torch.bool)
        )

    def any(self, dim: int = 0) -> torch.Tensor:
        """The union of the masks, as the visualizer's `IMAGE_BW` mode asks for it."""
        return self._draw(self.items) if dim == 0 else self.tensor.any(dim)

    def _draw(self, polygons: list[np.ndarray]) -> torch.Tensor:
        flat = [polygon.ravel().astype(float) for polygon in polygons]
        return torch.from_numpy(polygons_to_bitmask(flat, *self.image_size))
