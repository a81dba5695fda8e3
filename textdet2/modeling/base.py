"""What every meta-architecture shares: its weights, its input and its output."""

from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.structures import ImageList
from torch import Tensor, nn

from textdet2.document import Word
from textdet2.errors import InputError
from textdet2.modeling.postprocess import words_to_instances
from textdet2.modeling.weights import build_charset, describe_tensors, load_model_file
from textdet2.pipeline.settings import Options
from textdet2.pipeline.words import finish_words
from textdet2.text.charset import Charset


class TextModel(nn.Module):
    """A model that finds or reads text. Subclasses give `losses` and `spot`.

    A subclass's constructor builds its parts and then calls `load_initial_weights`. Until every
    tensor has been loaded or trained, the model refuses to predict.

    Args:
        charset: the characters that it writes.
        pixel_mean, pixel_std: of the backbone's RGB input, from 0 to 255.
        model_file: a shipped model's name or a .safetensors file; empty for none.
        partial_load: take from that file only what fits.
    """

    READS: bool = True  # whether its words have text

    pixel_mean: Tensor
    pixel_std: Tensor

    def __init__(
        self,
        *,
        charset: Charset,
        pixel_mean: Sequence[float],
        pixel_std: Sequence[float],
        model_file: str = "",
        partial_load: bool = False,
    ) -> None:
        super().__init__()
        self.charset = charset
        self.register_buffer("pixel_mean", torch.tensor(pixel_mean).float().view(3, 1, 1), False)
        self.register_buffer("pixel_std", torch.tensor(pixel_std).float().view(3, 1, 1), False)
        self._initial_weights = (model_file, partial_load)
        self._unset: set[str] = set()

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        if cfg.INPUT.FORMAT != "RGB":
            raise InputError(f"INPUT.FORMAT must be RGB, not {cfg.INPUT.FORMAT}")
        return {
            "charset": build_charset(cfg),
            "pixel_mean": cfg.MODEL.PIXEL_MEAN,
            "pixel_std": cfg.MODEL.PIXEL_STD,
            "model_file": cfg.MODEL.FILE,
            "partial_load": cfg.MODEL.PARTIAL_LOAD,
        }

    @property
    def device(self) -> torch.device:
        return self.pixel_mean.device

    def losses(self, batched_inputs: list[dict[str, Any]]) -> dict[str, Tensor]:
        """The training losses of a batch from the mapper."""
        raise NotImplementedError

    def spot(self, image: np.ndarray, options: Options) -> list[Word]:
        """The words of an (H, W, 3) uint8 RGB image, in its pixels and in any order.

        `options.lexicon` is not applied yet: `finish_words` does that for every model.
        """
        raise NotImplementedError

    def detect(self, image: np.ndarray, options: Options) -> list[Word]:
        """Like `spot`, but only outlines the words."""
        return [Word(word.polygon, score=word.score) for word in self.spot(image, options)]

    def forward(self, batched_inputs: list[dict[str, Any]]) -> Any:
        """Detectron2's interface: losses in training, else `{"instances": ...}` for each image."""
        if self.training:
            self._unset.clear()
            return self.losses(batched_inputs)
        self.check_weights()
        return [{"instances": self._predict(sample)} for sample in batched_inputs]

    def _predict(self, sample: dict[str, Any]) -> Any:
        image = _to_rgb_array(sample["image"])
        height, width = image.shape[:2]
        with torch.no_grad():
            words = finish_words(self.spot(image, Options()), (height, width))
        output_size = sample.get("height") or height, sample.get("width") or width
        return words_to_instances(words, (height, width), output_size, self.READS)

    def normalize(self, images: Tensor) -> Tensor:
        """Makes the backbone's input from (..., 3, H, W) RGB pixels."""
        return (images.to(self.device, non_blocking=True) - self.pixel_mean) / self.pixel_std

    def batch_images(self, images: Sequence[Tensor], divisibility: int = 32) -> ImageList:
        """Normalises (3, H, W) images, and pads them on the right and below to one size."""
        return ImageList.from_tensors([self.normalize(image) for image in images], divisibility)

    def load_initial_weights(self) -> None:
        """Loads the model file, if any, into the layout that convolutions run fastest in."""
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._unset = set(self.state_dict())
        model_file, partial = self._initial_weights
        if model_file:
            load_model_file(self, model_file, partial)

    def load_state_dict(self, state_dict: Mapping[str, Any], *args: Any, **kwargs: Any) -> Any:
        """Also notes what is still unset, of which Detectron2's checkpointer only warns."""
        result = super().load_state_dict(state_dict, *args, **kwargs)
        self._unset &= set(result.missing_keys)
        return result

    def check_weights(self) -> None:
        """Raises unless every tensor has been loaded or trained."""
        if self._unset:
            raise InputError(
                f"the model has no weights for {describe_tensors(sorted(self._unset))}: set "
                "MODEL.FILE or MODEL.WEIGHTS to weights that were trained with this config"
            )


def _to_rgb_array(image: Tensor) -> np.ndarray:
    if image.ndim != 3 or image.shape[0] != 3:
        raise InputError(f"an image must have shape (3, height, width), not {tuple(image.shape)}")
    pixels = image.permute(1, 2, 0).contiguous().cpu()
    if pixels.dtype == torch.uint8:
        return pixels.numpy()
    return cv2.add(pixels.float().numpy(), 0, dtype=cv2.CV_8U)  # rounds and clips in one pass
