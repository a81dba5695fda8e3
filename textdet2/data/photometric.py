"""Random changes of colour and image quality, which move no label."""

from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np
from detectron2.config import CfgNode
from detectron2.data.transforms import Augmentation, ColorTransform, Transform

_GREY = np.tile([0.299, 0.587, 0.114], (3, 1))
_IDENTITY = np.eye(3)


@dataclass(frozen=True)
class Photometric(Augmentation):
    """Recolours an RGB image with strength `color`; blurs it, coarsens it and adds noise."""

    color: float = 0.0
    degrade_prob: float = 0.0

    input_args = ("image",)

    @classmethod
    def from_config(cls, cfg: CfgNode) -> "Photometric":
        return cls(cfg.INPUT.AUG.COLOR, cfg.INPUT.AUG.DEGRADE_PROB)

    def get_transform(self, image: np.ndarray) -> Transform:
        return ColorTransform(partial(self.apply, rng=seeded_rng()))

    def apply(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if self.color:
            image = self._recolour(image, rng)
        for degrade in (_blur, _coarsen, _add_noise):
            if rng.random() < self.degrade_prob:
                image = degrade(image, rng)
        return image

    def _recolour(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Brightness, contrast, saturation and tint in one pass over the pixels."""
        change = rng.uniform(-self.color, self.color, size=6)
        brightness, contrast, saturation = 1 + change[:3]
        matrix = np.empty((3, 4))
        matrix[:, :3] = contrast * (_GREY + saturation * (_IDENTITY - _GREY))
        matrix[:, 3] = (1 - contrast) * 128
        return cv2.transform(image, matrix * brightness * (1 + change[3:, None] / 4))


def seeded_rng() -> np.random.Generator:
    """A generator that follows NumPy's global one, which is what Detectron2's loaders seed."""
    return np.random.default_rng(np.random.randint(1 << 31, size=2))  # noqa: NPY002


def _blur(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 1.3), sigmaY=rng.uniform(0.3, 1.3))


def _coarsen(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    size, factor = image.shape[1::-1], rng.uniform(0.5, 0.9)
    small = cv2.resize(image, [max(1, round(side * factor)) for side in size])
    return cv2.resize(small, size)


def _add_noise(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    start = rng.integers(image.size)
    noise = _noise(image.size)[start : start + image.size].reshape(image.shape)
    strength = rng.uniform(2, 12) / 32
    return cv2.addWeighted(image, 1, noise, strength, -128 * strength)


@cache
def _noise(size: int) -> np.ndarray:
    """Twice `size` values of mean 128 and deviation 32: slicing costs less than drawing."""
    return np.random.default_rng(0).normal(128.5, 32, 2 * size).clip(0, 255).astype(np.uint8)
