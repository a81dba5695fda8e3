"""Oriented boxes as tensors of frames, and the deltas that the box head regresses.

Frames are (N, 3, 2): the centre, the full side u along the text, and the full side v, which lies
a quarter turn clockwise from u on screen. The point (a, b) of the unit box is centre + a u + b v.
Detectron2's rotated boxes are (N, 5): x, y, width, height, degrees counter-clockwise on screen.
"""

import math

import torch
from detectron2.structures import Boxes, RotatedBoxes
from torch import Tensor

NUM_DELTAS = 6
_MAX_LOG_SCALE = math.log(1000 / 16)  # Detectron2's limit on how much one step may grow a box
_MIN_SIDE = 1e-3


def boxes_to_frames(boxes: Boxes | RotatedBoxes) -> Tensor:
    """Frames of axis-aligned or rotated boxes."""
    if isinstance(boxes, RotatedBoxes):
        centre, size, angle = boxes.tensor.split([2, 2, 1], dim=1)
    else:
        low, high = boxes.tensor.split(2, dim=1)
        centre, size, angle = (low + high) / 2, high - low, torch.zeros_like(low[:, :1])
    radians = angle.deg2rad()
    return _assemble(centre, torch.cat([radians.cos(), -radians.sin()], dim=1), size)


def frames_to_rotated(frames: Tensor) -> RotatedBoxes:
    """The same boxes in Detectron2's form."""
    angle = torch.atan2(-frames[:, 1, 1:], frames[:, 1, :1]).rad2deg()
    return RotatedBoxes(torch.cat([frames[:, 0], _sides(frames), angle], dim=1))


def envelopes(frames: Tensor) -> Boxes:
    """The smallest axis-aligned box around each frame."""
    reach = frames[:, 1:].abs().sum(dim=1) / 2
    return Boxes(torch.cat([frames[:, 0] - reach, frames[:, 0] + reach], dim=1))


def frame_corners(frames: Tensor, context: tuple[float, float] = (1.0, 1.0)) -> Tensor:
    """Corners as (N, 4, 2) boundary points, after scaling u and v by `context`."""
    centre, u, v = frames[:, 0], frames[:, 1] * context[0] / 2, frames[:, 2] * context[1] / 2
    return torch.stack([centre - u - v, centre + u - v, centre - u + v, centre + u + v], dim=1)


def nearest_form(boxes: Tensor, angles: Tensor) -> Tensor:
    """Of the four ways to write each (N, 5) rotated box, the one within 45 degrees of `angles`."""
    turns = ((boxes[:, 4] - angles) / 90).round()[:, None]
    size = torch.where(turns % 2 == 1, boxes[:, 2:4].flip(1), boxes[:, 2:4])
    return torch.cat([boxes[:, :2], size, boxes[:, 4:] - 90 * turns], dim=1)


def encode_frames(frames: Tensor, proposals: Tensor) -> Tensor:
    """The (N, 6) deltas that take `proposals` to `frames`.

    They are measured in the proposal's unit box, which is what the head sees: the centre's shift,
    the logarithms of the two scales, and cos 2t - 1 and sin 2t for the direction t of u. Doubling
    the angle makes them periodic, so a box and its half turn have one target.
    """
    shift = _to_unit_box(frames[:, 0] - proposals[:, 0], proposals)
    x, y = _to_unit_box(frames[:, 1], proposals).unbind(dim=1)
    angle = torch.atan2(y, x)
    scale = _sides(frames) / _reference(proposals, angle)[1]
    turn = torch.stack([(2 * angle).cos() - 1, (2 * angle).sin()], dim=1)
    return torch.cat([shift, scale.log(), turn], dim=1)


def decode_frames(deltas: Tensor, proposals: Tensor) -> Tensor:
    """Invert `encode_frames`. Of a box and its half turn, return the one with u to the right."""
    angle = torch.atan2(deltas[:, 5], deltas[:, 4] + 1) / 2
    direction, size = _reference(proposals, angle)
    direction = torch.where(direction[:, :1] < 0, -direction, direction)
    centre = proposals[:, 0] + (deltas[:, :2, None] * proposals[:, 1:]).sum(dim=1)
    scale = deltas[:, 2:4].clamp(-_MAX_LOG_SCALE, _MAX_LOG_SCALE).exp()
    return _assemble(centre, direction, size * scale)


def _assemble(centre: Tensor, direction: Tensor, size: Tensor) -> Tensor:
    across = torch.stack([-direction[:, 1], direction[:, 0]], dim=1)
    size = size.clamp(min=_MIN_SIDE)
    return torch.stack([centre, direction * size[:, :1], across * size[:, 1:]], dim=1)


def _sides(frames: Tensor) -> Tensor:
    return frames[:, 1:].norm(dim=2).clamp(min=_MIN_SIDE)


def _to_unit_box(vectors: Tensor, frames: Tensor) -> Tensor:
    return (vectors[:, None] * frames[:, 1:]).sum(dim=2) / _sides(frames).square()


def _reference(proposals: Tensor, angle: Tensor) -> tuple[Tensor, Tensor]:
    """Direction and sides of the proposal once turned inside its unit box, keeping its area."""
    u = angle.cos()[:, None] * proposals[:, 1] + angle.sin()[:, None] * proposals[:, 2]
    width = u.norm(dim=1, keepdim=True)
    area = _sides(proposals).prod(dim=1, keepdim=True)
    return u / width, torch.cat([width, area / width], dim=1)
