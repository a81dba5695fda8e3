"""From a labelled image to a model's input."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.structures import Instances

from textdet2.data.annotations import Annotations
from textdet2.data.augmentation import ViewSampler, reduction_for, warp
from textdet2.data.photometric import Photometric
from textdet2.data.sources import Scene
from textdet2.io.images import load_image
from textdet2.structures import Polygons, Texts


@dataclass(frozen=True)
class TextMapper:
    """Turns a scene into a training sample.

    A sample has "image" (uint8, CHW, RGB), "instances", "ignore_polygons", and the dataset's
    "case_sensitive" and "punctuated". The instances have gt_boxes, gt_classes, gt_polygons,
    gt_texts, gt_points and gt_ordered. Of a cut word only the box is clipped to the image.
    """

    views: ViewSampler
    photometric: Photometric = field(default_factory=Photometric)
    min_visible: float = 0.5
    min_text_height: float = 4.0

    @classmethod
    def from_config(cls, cfg: CfgNode) -> "TextMapper":
        aug = cfg.INPUT.AUG
        views, photometric = ViewSampler.from_config(cfg), Photometric.from_config(cfg)
        return cls(views, photometric, aug.MIN_VISIBLE, aug.MIN_TEXT_HEIGHT)

    def __call__(self, scene: Scene, rng: np.random.Generator) -> dict[str, Any]:
        image, labels = self.augment(scene, rng)
        return {
            "image": to_tensor(image),
            "instances": _to_instances(labels, self.views.size),
            "ignore_polygons": Polygons(labels.ignored),
            "case_sensitive": scene.trust.case_sensitive,
            "punctuated": scene.trust.punctuated,
        }

    def augment(self, scene: Scene, rng: np.random.Generator) -> tuple[np.ndarray, Annotations]:
        """A random view of a scene, and the labels of that view."""
        size = self.views.size
        view = self.views(scene.size, scene.labels, rng)
        reduction = reduction_for(view)
        image = warp(scene.pixels(reduction), view * [reduction, reduction, 1], size)
        labels = scene.labels.transform(view).crop(size, self.min_visible, self.min_text_height)
        return self.photometric(image, rng), labels


def map_for_inference(record: dict[str, Any]) -> dict[str, Any]:
    """A record with its image at full size; models resize for themselves."""
    image = load_image(record["file_name"], record.get("exif", True), record.get("page"))
    return {**record, "image": to_tensor(image)}


def to_tensor(images: np.ndarray) -> torch.Tensor:
    """(..., H, W, C) to (..., C, H, W), leaving the channels last in memory."""
    return torch.from_numpy(np.require(images, requirements=["C", "W"])).movedim(-1, -3)


def _to_instances(labels: Annotations, size: tuple[int, int]) -> Instances:
    polygons = Polygons(labels.polygons)
    boxes = polygons.get_bounding_boxes()
    boxes.clip(size)
    return Instances(
        tuple(size),
        gt_boxes=boxes,
        gt_classes=torch.zeros(len(labels), dtype=torch.int64),
        gt_polygons=polygons,
        gt_texts=Texts(labels.texts),
        gt_points=torch.tensor(labels.points, dtype=torch.float32),
        gt_ordered=torch.tensor(labels.ordered),
    )
