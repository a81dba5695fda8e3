"""What one training image asks of the RPN and the ROI heads, and how boxes are matched to it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from detectron2.modeling.matcher import Matcher
from detectron2.structures import (
    Boxes,
    Instances,
    RotatedBoxes,
    pairwise_ioa,
    pairwise_iou,
    pairwise_iou_rotated,
)
from torch import Tensor

from textdet2.data.instances import annotations_of, to_fields
from textdet2.geometry.boxes import min_area_box
from textdet2.modeling.boundary.frames import boxes_to_frames, envelopes, frames_to_rotated

_MOSTLY = 0.5  # the share of a box that must lie on a don't-care region for it to be left out


@dataclass(frozen=True)
class Targets:
    """The words of an image and its don't-care regions.

    Attributes:
        words: the mapper's instances, plus `gt_frames`: each word's smallest rectangle, with u
            along the reading direction.
        ignore: a box around each don't-care region.
    """

    words: Instances
    ignore: Boxes

    @classmethod
    def from_sample(cls, sample: dict[str, Any], device: torch.device, k: int = 7) -> "Targets":
        """Read a mapped sample, dropping words with no area in the image."""
        if not (words := sample["instances"]).has("gt_points"):
            sample = to_fields(annotations_of(sample, k), words.image_size)
            words = sample["instances"]
        visible = words.gt_boxes.clone()
        visible.clip(words.image_size)
        words = words[visible.nonempty()]
        frames = np.array([_reading_frame(points) for points in words.gt_points.numpy()])
        words.gt_frames = torch.as_tensor(frames, dtype=torch.float32).reshape(-1, 3, 2)
        ignore = [[*ring.min(0), *ring.max(0)] for ring in sample.get("ignore_polygons", ())]
        return cls(words.to(device), Boxes(torch.tensor(ignore, device=device)))

    def boxes_like(self, boxes: Boxes | RotatedBoxes) -> Boxes | RotatedBoxes:
        """The words' boxes, rotated if `boxes` are."""
        if isinstance(boxes, RotatedBoxes):
            return frames_to_rotated(self.words.gt_frames)
        return self.words.gt_boxes

    def match(self, boxes: Boxes | RotatedBoxes, matcher: Matcher) -> tuple[Tensor, Tensor]:
        """Return each box's best word, and its label: 1 text, 0 background, -1 neither."""
        if isinstance(boxes, RotatedBoxes):
            upright = envelopes(boxes_to_frames(boxes))
            iou = self._rotated_iou(boxes, upright)
        else:
            upright, iou = boxes, pairwise_iou(self.words.gt_boxes, boxes)
        index, labels = _match(iou.clamp(min=0), matcher)
        if len(self.ignore):
            covered = pairwise_ioa(self.ignore, upright).amax(dim=0) > _MOSTLY
            labels[covered & (labels == 0)] = -1
        return index, labels

    def _rotated_iou(self, boxes: RotatedBoxes, upright: Boxes) -> Tensor:
        """A rotated IoU is slow, so it is taken only where the envelopes meet."""
        frames = self.words.gt_frames
        iou, words = pairwise_iou(envelopes(frames), upright), frames_to_rotated(frames)
        for i, row in enumerate(iou):
            near = row > 0
            row[near] = pairwise_iou_rotated(words[i], boxes[near])[0]
        return iou


def _match(iou: Tensor, matcher: Matcher) -> tuple[Tensor, Tensor]:
    """What the matcher gives, but for two things: this never waits for the device, and a word
    that touches no box does not have all of them for its best match."""
    if not iou.numel():
        return matcher(iou)
    best, index = iou.max(dim=0)
    labels = torch.zeros_like(index, dtype=torch.int8)
    for label, least in zip(matcher.labels, matcher.thresholds, strict=False):
        labels.masked_fill_(best >= least, label)
    if matcher.allow_low_quality_matches:
        labels.masked_fill_(((iou == iou.amax(dim=1, keepdim=True)) & (iou > 0)).any(dim=0), 1)
    return index, labels


def _reading_frame(points: np.ndarray) -> np.ndarray:
    centre, u, v = min_area_box(points)
    top, bottom = np.split(points, 2)
    reading = top[-1] - top[0] + bottom[-1] - bottom[0]
    along_v = abs(reading @ v) * np.hypot(*u) > abs(reading @ u) * np.hypot(*v)
    return np.array([centre, v, -u] if along_v else [centre, u, v])
