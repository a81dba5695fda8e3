"""Annotations and pixels as Detectron2's samples hold them, and back."""

from typing import Any

import cv2
import numpy as np
import torch
from detectron2.structures import Instances, PolygonMasks

from textdet2.data.annotations import Annotations, prepare_annotations
from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.structures import Polygons, Texts


def to_tensor(images: np.ndarray) -> torch.Tensor:
    """(..., H, W, C) to (..., C, H, W), leaving the channels last in memory."""
    return torch.from_numpy(np.require(images, requirements=["C", "W"])).movedim(-1, -3)


def to_pixels(image: torch.Tensor) -> np.ndarray:
    """A sample's (3, H, W) image as (H, W, 3) uint8."""
    if image.ndim != 3 or image.shape[0] != 3:
        raise InputError(f"an image must have shape (3, height, width), not {tuple(image.shape)}")
    pixels = image.permute(1, 2, 0).contiguous().cpu()
    if pixels.dtype == torch.uint8:
        return pixels.numpy()
    return cv2.add(pixels.float().numpy(), 0, dtype=cv2.CV_8U)  # rounds and clips in one pass


def to_fields(labels: Annotations, size: tuple[int, int]) -> dict[str, Any]:
    """The "instances" and "ignore_polygons" of a sample. Of a cut word only the box is clipped."""
    polygons = Polygons(labels.polygons)
    boxes = polygons.get_bounding_boxes()
    boxes.clip(size)
    instances = Instances(
        tuple(size),
        gt_boxes=boxes,
        gt_classes=torch.zeros(len(labels), dtype=torch.int64),
        gt_polygons=polygons,
        gt_texts=Texts(labels.texts),
        gt_points=torch.tensor(labels.points, dtype=torch.float32),
        gt_ordered=torch.tensor(labels.ordered),
    )
    return {"instances": instances, "ignore_polygons": Polygons(labels.ignored)}


def annotations_of(sample: dict[str, Any], k: int) -> Annotations:
    """The inverse of `to_fields`. It also takes `gt_polygons`, polygon masks or boxes alone."""
    instances, ignored = sample["instances"].to("cpu"), list(sample.get("ignore_polygons", ()))
    fields = instances.get_fields()
    texts = list(fields.get("gt_texts", [None] * len(instances)))
    if "gt_points" in fields:
        points, ordered = instances.gt_points.numpy(), instances.gt_ordered.numpy()
        return Annotations(list(instances.gt_polygons), points, ordered, texts, ignored)
    if "gt_polygons" in fields:
        polygons = list(instances.gt_polygons)
    elif isinstance(fields.get("gt_masks"), PolygonMasks):
        polygons = [max(rings, key=len).reshape(-1, 2) for rings in instances.gt_masks]
    else:
        polygons = list(instances.gt_boxes.tensor.numpy()[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])
    words = [*map(Word, polygons, texts), *(Word(polygon, ignore=True) for polygon in ignored)]
    return prepare_annotations(words, instances.image_size, k)
