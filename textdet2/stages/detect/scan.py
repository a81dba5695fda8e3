"""Answers looks with BiReg: windows of images, each at one scale, in tiles where they are large."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from textdet2.geometry.views import View
from textdet2.ops.grouping import NUM_MAPS, Groups, group_borders
from textdet2.runtimes.networks import Networks, batches_by_size
from textdet2.stages.detect.outlines import Outline, trace_words
from textdet2.stages.detect.search import Look
from textdet2.stages.settings import Settings

MAX_SCAN_PIXELS = 48_000_000  # bounds the memory of the maps

_DIVISOR = 32  # the backbone's stride
_MIN_SIDE = 128  # the detector misses words that it sees without any surroundings
_WHOLE_PIXELS = 1024 * 1024  # inputs up to this area run in one piece
_TILE = 896
_CONTEXT = 32  # the rim of each tile whose maps are left to its neighbours
_FLAT_RANGE = 12  # pixel values that span less than this hold no text


@dataclass(frozen=True)
class BiRegDetector:
    """A `Detector` whose network predicts BiReg's six maps."""

    networks: Networks
    settings: Settings

    def __call__(self, looks: Sequence[Look]) -> list[list[Outline]]:
        sizes = map(_scaled_size, looks)
        views = [look.view(s, _padded_size(s)) for look, s in zip(looks, sizes, strict=True)]
        found: list[list[Outline]] = [[] for _ in looks]
        for batch in batches_by_size([view.padded for view in views], self.networks.batch_pixels):
            for i, groups in zip(batch, self._group([views[i] for i in batch]), strict=True):
                found[i] = self._trace(groups, looks[i], views[i])
        return found

    def _group(self, views: list[View]) -> list[Groups]:
        """Of views that have one size."""
        rule = self.settings.grouping_rule
        if views[0].padded.prod() <= _WHOLE_PIXELS:
            return [*map(Groups, *self.networks.group_views(views, rule))]
        stitched = (group_borders(self._stitch(view.pixels()), rule) for view in views)
        return [Groups(*(field[0] for field in groups)) for groups in stitched]

    def _stitch(self, pixels: np.ndarray) -> np.ndarray:
        """The maps of a large input, from tiles. Grouped as one, they cut no word at a seam."""
        stride, (height, width, _) = self.settings.stride, pixels.shape
        maps = np.zeros((1, NUM_MAPS, height // stride, width // stride), np.float32)
        maps[:, 0] = -np.inf
        tiles = [
            (tile, rows // stride, columns // stride)
            for rows, columns in product(_tile_spans(height), _tile_spans(width))
            if np.ptp(tile := pixels[rows[0] : rows[3], columns[0] : columns[3]]) >= _FLAT_RANGE
        ]
        for batch in batches_by_size([t[0].shape[:2] for t in tiles], self.networks.batch_pixels):
            (outputs,) = self.networks.run("detector", np.stack([tiles[i][0] for i in batch]))
            for i, output in zip(batch, outputs, strict=True):
                _, (y, y0, y1, _), (x, x0, x1, _) = tiles[i]
                maps[0, :, y0:y1, x0:x1] = output[:, y0 - y : y1 - y, x0 - x : x1 - x]
        return maps

    def _trace(self, groups: Groups, look: Look, view: View) -> list[Outline]:
        return [
            Outline(look.to_image(polygon - view.margin, view.size), score)
            for polygon, score, _ in trace_words(*groups, self.settings, look.min_score)
        ]


def _scaled_size(look: Look) -> np.ndarray:
    """The width and height of the window in the detector's pixels."""
    # A thin strip is padded to _MIN_SIDE, and that counts towards the limit.
    scale = min(look.scale, MAX_SCAN_PIXELS / _MIN_SIDE / int(look.extent.max()))
    return np.array([*map(_snap, look._replace(scale=scale).scaled_size(MAX_SCAN_PIXELS))])


def _snap(side: int) -> int:
    """Stretches a long side by up to 4%, to one of a few lengths that need no padding.

    Runtimes prepare anew for each size that they meet.
    """
    step = 2 * _DIVISOR if side >= 768 else _DIVISOR if side >= 384 else 1
    return (side + step // 2) // step * step


def _padded_size(size: np.ndarray) -> np.ndarray:
    return -(-np.maximum(size, _MIN_SIDE) // _DIVISOR) * _DIVISOR


def _tile_spans(side: int) -> np.ndarray:
    """For equal tiles along one axis: where each starts, where its own part starts and ends, and
    where it ends."""
    count = max(-(-(side - 2 * _CONTEXT) // (_TILE - 2 * _CONTEXT)), 1)
    step = -(-(side - 2 * _CONTEXT) // (count * _DIVISOR)) * _DIVISOR
    length = step + 2 * _CONTEXT
    starts = np.minimum(np.arange(count) * step, side - length)
    seams = np.array([0, *(starts[1:] + _CONTEXT), side])
    return np.stack([starts, seams[:-1], seams[1:], starts + length], axis=1)
