"""BiReg's dense targets (section 3.1 of the paper). Lengths are in cells of the output map.

Moving an outline by d, as Vatti's algorithm does, keeps the points within d of it. So each cell's
exact distance to the outline, which the offsets need anyway, also decides region and kernel.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from detectron2.config import CfgNode

from textdet2.geometry.polygons import to_shapes

BACKGROUND, BORDER, KERNEL, IGNORED = range(4)
TARGET_CHANNELS = 6

_HALF_KERNEL = 0.7  # A band this thick to either side has 4-connected cells at any angle.
_TOLERANCE = 0.05  # Outlines are simplified by this much: the cost follows their edges.
_CHUNK = 1 << 15  # Pairs of a cell and an edge handled at once, which then stay in the cache.


@dataclass(frozen=True)
class BiRegTargets:
    """Makes the (H / stride, W / stride, 6) float16 map that `BiRegLoss` describes.

    Args:
        stride: input pixels to a cell.
        shrink, expand: the paper's alpha and beta.
    """

    stride: int
    shrink: float = 0.6
    expand: float = 1.2

    @classmethod
    def from_config(cls, cfg: CfgNode) -> "BiRegTargets":
        return cls(cfg.MODEL.BIREG.STRIDE, cfg.LOSS.BIREG.SHRINK, cfg.LOSS.BIREG.EXPAND)

    def __call__(
        self, polygons: Sequence[np.ndarray], ignored: Sequence[np.ndarray], size: Sequence[int]
    ) -> np.ndarray:
        height, width = (-(-side // self.stride) for side in size)
        maps = np.zeros((height, width, TARGET_CHANNELS), np.float16)
        shapes = self._shapes(polygons)
        shapes = shapes[np.argsort(-shapely.area(shapes), kind="stable")]
        depths = _kernel_depths(shapes, _thickness(shapes) * (1 - self.shrink**2))
        usable = depths > 0
        unused = np.concatenate([self._shapes(ignored), shapes[~usable]])
        _, rows, columns = _cells(_grow(unused, self._bands(unused)), height, width)
        maps[rows, columns, 0] = IGNORED
        if usable.any():
            self._paint(maps, shapes[usable], depths[usable])
        return maps

    def _shapes(self, polygons: Sequence[np.ndarray]) -> np.ndarray:
        shapes = to_shapes([polygon / self.stride for polygon in polygons])
        return shapely.simplify(shapes[shapely.area(shapes) > 0], _TOLERANCE)

    def _bands(self, shapes: np.ndarray) -> np.ndarray:
        """How far each region reaches past its outline: equation 2, with its sign turned."""
        return _thickness(shapes) * (self.expand**2 - 1)

    def _paint(self, maps: np.ndarray, shapes: np.ndarray, depths: np.ndarray) -> None:
        """Paint words, given from largest to smallest."""
        height, width = maps.shape[:2]
        bands = self._bands(shapes)
        word, rows, columns = _cells(_grow(shapes, bands + 0.5), height, width)
        centres = np.stack([columns, rows]).astype(np.float32) + 0.5
        offsets, inside = _to_outline(centres, word, shapes)
        distance = np.hypot(*offsets)
        in_kernel = inside & (distance >= depths[word])

        # Kernels beat interiors, which beat outer bands. Within a layer the smaller word wins.
        rank = (inside * 1 + in_kernel) * len(shapes) + word
        rank[~inside & (distance > bands[word])] = -2
        cell, best = rows * width + columns, np.full(height * width, -1)
        np.maximum.at(best, cell, rank)
        won = np.flatnonzero(rank == best[cell])

        values = np.zeros((TARGET_CHANNELS, len(won)), np.float32)
        values[0] = np.where(in_kernel[won], KERNEL, BORDER)
        values[1] = np.sqrt(shapely.area(shapes))[word[won]]
        values[2:4] = offsets[:, won]
        border = ~in_kernel[won]
        kernels = shapely.simplify(_grow(shapes, -depths), _TOLERANCE)
        inwards, _ = _to_outline(centres[:, won[border]], word[won[border]], kernels)
        values[4:, border] = inwards / np.maximum(np.hypot(*inwards), 1e-6)
        maps.reshape(-1, TARGET_CHANNELS)[cell[won]] = values.T


def _thickness(shapes: np.ndarray) -> np.ndarray:
    return shapely.area(shapes) / shapely.length(shapes)


def _grow(shapes: np.ndarray, distances: np.ndarray) -> np.ndarray:
    return shapely.buffer(shapes, distances, join_style="mitre", mitre_limit=1.5)


def _kernel_depths(shapes: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """Lessen each shrink until it leaves one piece a cell thick. Zero where none does."""
    result, pending = np.zeros(len(shapes)), np.arange(len(shapes))
    for factor in (1.0, 0.7, 0.45, 0.25, 0.1):
        cores = _grow(shapes[pending], -factor * depths[pending] - _HALF_KERNEL)
        whole = (shapely.get_num_geometries(cores) == 1) & ~shapely.is_empty(cores)
        result[pending[whole]] = factor * depths[pending[whole]]
        pending = pending[~whole]
    return result


def _rings(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The closed outer ring of each shape, all in one (V, 2) array, and where each begins."""
    rings = shapely.get_exterior_ring(shapely.get_geometry(shapes, 0))
    vertices, owners = shapely.get_coordinates(rings, return_index=True)
    return vertices, owners.searchsorted(np.arange(len(shapes) + 1))


def _cells(shapes: np.ndarray, height: int, width: int) -> np.ndarray:
    """The (3, M) shape, row and column of the cells that each shape touches, by shape."""
    parts, owners = shapely.get_parts(shapes, return_index=True)
    vertices, starts = _rings(parts)
    vertices = np.round((vertices - 0.5) * 16).astype(np.int32)
    found = [np.zeros((3, 0), np.intp)]
    boxes = np.nan_to_num(shapely.bounds(parts) + np.array([0, 0, 1, 1])).clip(
        0, [width, height] * 2
    )
    for i, (left, top, right, bottom) in enumerate(boxes.astype(int).tolist()):
        if right > left and bottom > top:
            window = np.zeros((bottom - top, right - left), np.uint8)
            ring = vertices[starts[i] : starts[i + 1]] - 16 * np.array([left, top], np.int32)
            cv2.fillPoly(window, [ring], 1, shift=4)
            rows, columns = window.view(bool).nonzero()
            found.append(np.stack([np.full(len(rows), owners[i]), rows + top, columns + left]))
    return np.concatenate(found, axis=1)


def _to_outline(
    points: np.ndarray, owners: np.ndarray, shapes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The step from each of (2, M) points to its owner's outline, and whether it lies inside.

    `owners` ascends.
    """
    vertices, starts = _rings(shapes)
    vertices = vertices.astype(np.float32)
    bounds = owners.searchsorted(np.arange(len(shapes) + 1))
    steps, inside = np.empty_like(points), np.empty(len(owners), bool)
    for i in np.flatnonzero(np.diff(bounds)):
        ring = vertices[starts[i] : starts[i + 1], :, None]
        chunk = max(_CHUNK // len(ring), 1)
        for first in range(bounds[i], bounds[i + 1], chunk):
            part = slice(first, min(first + chunk, bounds[i + 1]))
            steps[:, part], inside[part] = _to_ring(points[:, part], ring)
    return steps, inside


def _to_ring(points: np.ndarray, ring: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same for (2, M) points and one closed (E + 1, 2, 1) ring, by edge and point."""
    ex, ey = (ring[1:] - ring[:-1]).transpose(1, 0, 2)
    x, all_y = ring[:-1, 0] - points[0], ring[:, 1] - points[1]
    y, below = all_y[:-1], all_y > 0
    crossings = (below[:-1] != below[1:]) & ((x * ey > y * ex) == (ey > 0))
    along = ((x * ex + y * ey) / -np.maximum(ex * ex + ey * ey, 1e-12)).clip(0, 1)
    x, y = x + along * ex, y + along * ey
    nearest = (x * x + y * y).argmin(axis=0), np.arange(points.shape[1])
    return np.stack([x[nearest], y[nearest]]), np.logical_xor.reduce(crossings)
