"""`View.pixels` and `Crop.pixels` in torch, for many at once, and without waiting for the device.

They give (N, 3, H, W) floats from 0 to 255, which differ from OpenCV's by a few grey levels.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from textdet2.geometry.crops import ALIASING_STEP, Crop, CropSource, resize, resize_steps
from textdet2.geometry.views import View

_MAX_STEP = 4.0  # The host shrinks larger words, which is quicker than sending them.
_TAPS = (-0.5, 0.0, 0.5)  # where a crop's pixel samples a finer window, in steps from its centre


def render_views(views: Sequence[View], device: torch.device) -> Tensor:
    """Views that have one padded size."""
    windows, (width, height), scaled = [*map(_window, views)], views[0].padded.tolist(), []
    pieces = _pack(windows, device).split([window.size // 3 for window in windows])
    for window, piece in zip(windows, pieces, strict=True):
        pixels = piece.view(1, *window.shape).permute(0, 3, 1, 2).float()
        for size in resize_steps(window.shape[:2], height, width):
            pixels = F.interpolate(pixels, size, mode="bilinear")
        scaled.append(pixels)
    return torch.cat(scaled)


def _window(view: View) -> np.ndarray:
    """The host finishes a view that needs padding, which is small, and halves a huge one."""
    if (view.padded != view.size).any():
        return view.pixels()
    steps = list(resize_steps(view.window.shape[:2], *view.size[::-1]))
    return resize(view.window, *steps[-3]) if len(steps) > 2 else view.window


def render_crops(batches: Sequence[Sequence[Crop]], device: torch.device) -> list[Tensor]:
    """Batches of crops. All have one height, so they are sampled side by side, as one strip."""
    sources = [crop.source(_MAX_STEP) for batch in batches for crop in batch]
    strip = _sample(sources, batches[0][0].height, device)
    pieces = strip.split([len(batch) * batch[0].width for batch in batches], dim=1)
    return [
        piece.unflatten(1, (len(batch), -1)).transpose(0, 1).contiguous().permute(0, 3, 1, 2)
        for batch, piece in zip(batches, pieces, strict=True)
    ]


def _sample(sources: list[CropSource], height: int, device: torch.device) -> Tensor:
    """(height, all the crops' columns, 3)."""
    windows, widths = [s.window for s in sources], [s.sides.shape[2] for s in sources]
    starts = np.cumsum([0, *(window.size // 3 for window in windows[:-1])])
    rows = np.array([*map(_describe, sources)], np.float32)
    sides = np.concatenate([s.sides.reshape(4, -1) for s in sources], axis=1)
    table = _upload(np.vstack([sides, rows.repeat(widths, axis=0).T]), device)
    top, bottom, size, (step,), ground = table.split([2, 2, 2, 1, 3])
    start = _upload(starts.repeat(widths), device)
    down = (torch.arange(height, device=device)[:, None] + 0.5) / height
    centres, pixels = top[:, None].lerp(bottom[:, None], down), _pack(windows, device)
    taps = [*product(_TAPS, repeat=2)] if rows[:, 2].any() else [(0.0, 0.0)]
    total = centres.new_zeros((*centres.shape[1:], 3))
    for x, y in taps:
        places = centres + torch.stack([x * step, y * step])[:, None]
        total += _bilinear(pixels, start, size[:, None].long(), ground.T, places)
    return total / len(taps)


def _describe(source: CropSource) -> tuple[float, ...]:
    """Its window's width and height, its step if that needs several taps, and its ground or -1."""
    step = source.step if source.step > ALIASING_STEP else 0
    return *source.window.shape[1::-1], step, *(source.ground or (-1, -1, -1))


def _bilinear(pixels: Tensor, start: Tensor, size: Tensor, ground: Tensor, at: Tensor) -> Tensor:
    """Samples packed windows at (2, H, W) places. Each column has its own window and ground."""
    low = at.floor()
    weights, corner = (low + 1 - at, at - low), low.long()
    total = at.new_zeros((*at.shape[1:], 3))
    for i, j in product((0, 1), repeat=2):
        wanted = torch.stack([corner[0] + i, corner[1] + j])
        inside = wanted.clamp(min=0).minimum(size - 1)
        values = pixels[start + inside[1] * size[0] + inside[0]]
        is_ground = (inside != wanted).any(0)[..., None] & (ground >= 0)
        total += (weights[i][0] * weights[j][1])[..., None] * torch.where(is_ground, ground, values)
    return total


def _pack(windows: Sequence[np.ndarray], device: torch.device) -> Tensor:
    """The (P, 3) pixels of all the windows, one after another."""
    return _upload(np.concatenate([window.reshape(-1, 3) for window in windows]), device)


def _upload(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.from_numpy(array).to(device, non_blocking=True)
