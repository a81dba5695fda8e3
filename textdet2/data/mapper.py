"""From a labelled image to a model's input."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from detectron2.config import CfgNode

from textdet2.config import architecture_of
from textdet2.data.annotations import Annotations
from textdet2.data.augmentation import AffineTransform, ViewSampler
from textdet2.data.instances import to_fields, to_tensor
from textdet2.data.photometric import Photometric, seeded_rng
from textdet2.data.scenes import Scene, Trust
from textdet2.io.images import load_image


@dataclass(frozen=True)
class TextMapper:
    """Turns a scene into a training sample.

    A sample has "image" (uint8, CHW, RGB), "instances", "ignore_polygons", and the dataset's
    "case_sensitive", "punctuated" and "crops". The instances have gt_boxes, gt_classes,
    gt_polygons, gt_texts, gt_points and gt_ordered.
    """

    views: ViewSampler
    photometric: Photometric = field(default_factory=Photometric)
    min_visible: float = 0.5
    min_text_height: float = 4.0
    words_only: bool = False  # The lines of a dataset of lines are don't-care.

    @classmethod
    def from_config(cls, cfg: CfgNode) -> "TextMapper":
        aug = cfg.INPUT.AUG
        views, photometric = ViewSampler.from_config(cfg), Photometric.from_config(cfg)
        return cls(
            views, photometric, aug.MIN_VISIBLE, aug.MIN_TEXT_HEIGHT, cfg.INFERENCE.SPLIT_WORDS
        )

    def __call__(self, scene: Scene, rng: np.random.Generator) -> dict[str, Any]:
        return _to_sample(*self.augment(scene, rng), scene.trust)

    def augment(self, scene: Scene, rng: np.random.Generator) -> tuple[np.ndarray, Annotations]:
        """A random view of a scene, and the labels of that view."""
        size = self.views.size
        view = self.views.sample(scene.size, scene.labels.points, rng)
        image = AffineTransform(view, size).render(scene.pixels)
        labels = scene.labels.transform(view).crop(size, self.min_visible, self.min_text_height)
        if scene.trust.lines and self.words_only:
            labels = labels.ignoring([" " in (text or " ") for text in labels.texts])
        return self.photometric.apply(image, rng), labels


class TextDatasetMapper:
    """`TextMapper` for Detectron2's own loaders. Unlike `DatasetMapper` it keeps the texts, and
    knows that a mirrored or cut word has none. A word crop is passed on whole."""

    def __init__(self, cfg: CfgNode) -> None:
        self._mapper, self._k = TextMapper.from_config(cfg), points_per_side(cfg)
        self._detects = "detector" in architecture_of(cfg).parts_of(cfg)

    def __call__(self, record: dict[str, Any]) -> dict[str, Any]:
        scene = Scene.from_record(record, self._k, Trust.from_flags(record))
        if self._detects and scene.trust.outlined:
            sample = self._mapper(scene, seeded_rng())
        else:  # The model augments each line as it cuts it out.
            sample = _to_sample(scene.pixels(1), scene.labels, scene.trust)
        return {"height": record["height"], "width": record["width"], **sample}


def _to_sample(image: np.ndarray, labels: Annotations, trust: Trust) -> dict[str, Any]:
    return {
        "image": to_tensor(image),
        **to_fields(labels, image.shape[:2]),
        "case_sensitive": trust.case_sensitive,
        "punctuated": trust.punctuated,
        "crops": not trust.outlined,
    }


def points_per_side(cfg: CfgNode) -> int:
    """How many boundary points the config's model learns for each side of a word."""
    node = cfg.MODEL.BOUNDARY if architecture_of(cfg).SHARES_FEATURES else cfg.MODEL.RECTIFIER
    return int(node.NUM_POINTS)


def map_for_inference(record: dict[str, Any]) -> dict[str, Any]:
    """A record with its image at full size; models resize for themselves."""
    image = load_image(record["file_name"], record.get("exif", True), record.get("page"))
    return {**record, "image": to_tensor(image)}
