"""Random views of an image. Scale, rotation, mirror and crop make one affine map and one warp."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np
from detectron2.config import CfgNode
from detectron2.data.transforms import Augmentation, Transform

from textdet2.data.decoding import shrink
from textdet2.data.photometric import seeded_rng
from textdet2.errors import InputError
from textdet2.geometry.points import word_size

PADDING = (124, 116, 104)  # The ImageNet mean, which is what models pad with.


@dataclass(frozen=True)
class ViewSampler(Augmentation):
    """Draws affine maps from an image to a crop. The fields are the keys of INPUT.AUG."""

    size: tuple[int, int] = (640, 640)
    scale_by: str = "image"
    short_side: tuple[float, float] = (400, 1280)
    text_height: tuple[float, float] = (16, 48)
    patch_side: tuple[float, float] = (210, 1100)
    on_text_prob: float = 0.8
    candidates: int = 1
    aspect: float = 1.0
    shear: float = 0.0
    rotation: float = 0.0
    rotation_prob: float = 0.0
    turn_prob: float = 0.0
    flip_prob: float = 0.0

    input_args = ("image", "boxes")

    def __post_init__(self) -> None:
        if self.scale_by not in ("image", "text", "patch", "fit"):
            raise InputError(
                f"INPUT.AUG.SCALE_BY is {self.scale_by!r}; use image, text, patch or fit"
            )

    @classmethod
    def from_config(cls, cfg: CfgNode) -> "ViewSampler":
        return cls(**{name: cfg.INPUT.AUG[name.upper()] for name in cls.__dataclass_fields__})

    def get_transform(self, image: np.ndarray, boxes: np.ndarray | None) -> "AffineTransform":
        """Detectron2's interface. Given the words' boxes, views favour them."""
        corners = np.reshape(() if boxes is None else boxes, (-1, 4))[
            :, [[0, 1], [2, 1], [0, 3], [2, 3]]
        ]
        view = self.sample((image.shape[0], image.shape[1]), corners, seeded_rng())
        return AffineTransform(view, self.size)

    def sample(
        self, image_size: tuple[int, int], words: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """A (2, 3) map from an image of `image_size` (height, width), with (N, 2K, 2) words."""
        extent = np.array(image_size[::-1], dtype=float)
        views = [self._draw(extent, words, rng) for _ in range(self.candidates)]
        return max(views, key=lambda view: self._whole_words(view, words))

    def _draw(self, extent: np.ndarray, words: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        crop = np.array(self.size[::-1], dtype=float)
        distortion = self.distortion(rng)
        if self.scale_by == "patch":
            low, high = self._patch(extent, words, rng)
            linear, centre = distortion * (crop / (high - low)), (low + high) / 2
        elif self.scale_by == "fit":
            linear, centre = distortion * (crop / (np.abs(distortion) @ extent)).min(), extent / 2
        else:
            linear, centre = self._place(distortion, extent, words, rng)
        return np.column_stack([linear, crop / 2 - linear @ centre])

    def distortion(self, rng: np.random.Generator) -> np.ndarray:
        """A linear map that keeps areas."""
        degrees = rng.uniform(-self.rotation, self.rotation) * (rng.random() < self.rotation_prob)
        degrees += rng.choice((-90, 90)) * (rng.random() < self.turn_prob)
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        stretch = self.aspect ** rng.uniform(-0.5, 0.5)
        mirror = -1 if rng.random() < self.flip_prob else 1
        shear = rng.uniform(-self.shear, self.shear)
        return np.array([[cos, -sin], [sin, cos]]) @ [[mirror * stretch, shear], [0, 1 / stretch]]

    def _place(
        self,
        distortion: np.ndarray,
        extent: np.ndarray,
        words: np.ndarray,
        rng: np.random.Generator,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Scale `distortion`, and choose the image point at the centre of the crop."""
        word = rng.integers(len(words)) if len(words) else None
        if self.scale_by == "text" and word is not None:
            scale = min(
                _log_uniform(self.text_height, rng) / max(float(word_size(words[word])[1]), 1), 4
            )
        else:
            scale = _log_uniform(self.short_side, rng) / extent.min()
        linear = scale * distortion
        reach = np.abs(np.linalg.inv(linear)) @ self.size[::-1] / 2
        if word is None or rng.random() >= self.on_text_prob:
            return linear, rng.uniform(*np.sort([reach, extent - reach], axis=0))
        low, high = words[word].min(axis=0), words[word].max(axis=0)
        centre = rng.uniform(*np.sort([high - reach, low + reach], axis=0))
        return linear, np.clip(centre, *np.sort([reach, extent - reach], axis=0))

    def _patch(
        self, extent: np.ndarray, words: np.ndarray, rng: np.random.Generator, tries: int = 50
    ) -> tuple[np.ndarray, np.ndarray]:
        """The corners of a patch that holds a word and cuts none, or else of the whole image."""
        sides = np.minimum(rng.uniform(*self.patch_side, size=(tries, 1, 2)), extent)
        low = rng.random((tries, 1, 2)) * (extent - sides)
        high = low + sides
        points = np.clip(words, 0, extent)
        first, last = points.min(axis=1), points.max(axis=1)
        inside = ((first >= low) & (last <= high)).all(axis=2)
        outside = ((last <= low) | (first >= high)).any(axis=2)
        good = (inside | outside).all(axis=1) & (inside.any(axis=1) | (len(words) == 0))
        if not good.any():
            return np.zeros(2), extent
        return low[good.argmax(), 0], high[good.argmax(), 0]

    def _whole_words(self, view: np.ndarray, words: np.ndarray) -> int:
        points = words @ view[:, :2].T + view[:, 2]
        return int(((points >= 0) & (points <= self.size[::-1])).all(axis=(1, 2)).sum())


class AffineTransform(Transform):
    """A (2, 3) map to an image of `size` (height, width)."""

    def __init__(self, view: np.ndarray, size: tuple[int, int]) -> None:
        self.view, self.size = view, size

    def apply_image(self, image: np.ndarray) -> np.ndarray:
        return self.render(partial(shrink, image))

    def render(self, pixels: Callable[[int], np.ndarray]) -> np.ndarray:
        """Likewise for an image that `pixels` gives at any power of two smaller."""
        reduction = reduction_for(self.view)
        return warp(pixels(reduction), self.view * [reduction, reduction, 1], self.size)

    def apply_segmentation(self, segmentation: np.ndarray) -> np.ndarray:
        return warp(segmentation, self.view, self.size, flags=cv2.INTER_NEAREST, borderValue=0)

    def apply_coords(self, coords: np.ndarray) -> np.ndarray:
        return coords @ self.view[:, :2].T + self.view[:, 2]


def reduction_for(view: np.ndarray) -> int:
    """The power of two to shrink an image by first, so that warping it does not alias."""
    scale = np.sqrt(abs(np.linalg.det(view[:, :2])))
    return 2 ** max(0, int(np.log2(1.25 / scale)))


def warp(image: np.ndarray, view: np.ndarray, size: tuple[int, int], **options: Any) -> np.ndarray:
    """Apply a (2, 3) map of continuous coordinates, giving an image of `size` (height, width)."""
    linear = view[:, :2]
    by_index = np.column_stack([linear, view[:, 2] + linear.sum(axis=1) / 2 - 0.5])
    return cv2.warpAffine(
        image, by_index, (size[1], size[0]), **{"borderValue": PADDING, **options}
    )


def _log_uniform(bounds: tuple[float, float], rng: np.random.Generator) -> float:
    return float(np.exp(rng.uniform(*np.log(bounds))))
