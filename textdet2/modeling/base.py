"""What every meta-architecture shares: its weights, its input and its output."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

import torch
from detectron2.config import CfgNode
from detectron2.structures import ImageList
from torch import Tensor, nn

from textdet2.config import build_settings
from textdet2.config.stored import adopt_settings, build_charset
from textdet2.data.instances import to_pixels
from textdet2.errors import InputError
from textdet2.model_zoo.migration import rename_tensors
from textdet2.modeling.limits import bounded_by_file
from textdet2.modeling.postprocess import words_to_instances
from textdet2.modeling.weights import describe_tensors, load_model_file
from textdet2.pipeline import Pipeline
from textdet2.stages.settings import Options, Settings
from textdet2.text.charset import Charset

Sample = dict[str, Any]


class TextModel(nn.Module):
    """A model that finds or reads text. Subclasses give `build_parts`, `losses` and `pipeline`.

    A subclass's constructor builds its parts and then calls `load_initial_weights`. Until every
    tensor has been loaded or trained, the model refuses to predict.

    Args:
        charset: the characters that it writes.
        settings: those of inference.
        pixel_mean, pixel_std: of the backbone's RGB input, from 0 to 255.
        model_file: a shipped model's name or a .safetensors file; empty for none.
        partial_load: take from that file only what fits.
        fresh: the starts of the names of tensors not to take from it.
    """

    PARTS: ClassVar[tuple[str, ...]] = ()  # among "detector", "rectifier" and "recognizer"
    # Its parts work on one backbone's features, so they train together, on whole images.
    SHARES_FEATURES: ClassVar[bool] = False

    pixel_mean: Tensor
    pixel_std: Tensor

    def __init__(
        self,
        *,
        charset: Charset,
        settings: Settings,
        pixel_mean: Sequence[float],
        pixel_std: Sequence[float],
        model_file: str = "",
        partial_load: bool = False,
        fresh: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.charset, self.settings = charset, settings
        self.register_buffer("pixel_mean", torch.tensor(pixel_mean).float().view(3, 1, 1), False)
        self.register_buffer("pixel_std", torch.tensor(pixel_std).float().view(3, 1, 1), False)
        self._initial_weights = (model_file, partial_load, tuple(fresh))
        self._unset: set[str] = set()

    @classmethod
    def from_config(cls, cfg: CfgNode) -> dict[str, Any]:
        if cfg.INPUT.FORMAT != "RGB":
            raise InputError(f"INPUT.FORMAT must be RGB, not {cfg.INPUT.FORMAT}")
        adopt_settings(cfg)
        charset, settings = build_charset(cfg), build_settings(cfg)
        with bounded_by_file(cfg):
            parts = cls.build_parts(cfg, charset)
        return {
            **parts,
            "charset": charset,
            "settings": settings,
            "pixel_mean": cfg.MODEL.PIXEL_MEAN,
            "pixel_std": cfg.MODEL.PIXEL_STD,
            "model_file": cfg.MODEL.FILE,
            # MODEL.WEIGHTS is loaded over it, so the file need not fit.
            "partial_load": cfg.MODEL.PARTIAL_LOAD or bool(cfg.MODEL.WEIGHTS),
            "fresh": cfg.MODEL.FRESH,
        }

    @classmethod
    def parts_of(cls, cfg: CfgNode) -> tuple[str, ...]:
        """Those of `PARTS` that this config switches on."""
        return cls.PARTS

    @classmethod
    def build_parts(cls, cfg: CfgNode, charset: Charset) -> dict[str, Any]:
        """The constructor's arguments beyond this class's own."""
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return self.pixel_mean.device

    def losses(self, batched_inputs: list[Sample]) -> dict[str, Tensor]:
        """The training losses of a batch."""
        raise NotImplementedError

    def pipeline(self, half: bool = False) -> Pipeline:
        """The stages around this model's modules, which compute in float16 if `half`."""
        raise NotImplementedError

    @contextmanager
    def predicting(self) -> Generator[Pipeline]:
        """The pipeline that `forward` predicts with."""
        yield self.pipeline()

    def networks(self) -> dict[str, Callable[[Tensor], Any]]:
        """The parts that take pixels, and so export; none if the model does not."""
        return {}

    def forward(self, batched_inputs: list[Sample]) -> Any:
        """Detectron2's interface: losses in training, else `{"instances": ...}` for each image."""
        if self.training:
            self._unset.clear()
            return self.losses(batched_inputs)
        self.check_weights()
        with self.predicting() as pipeline:
            images = [to_pixels(sample["image"]) for sample in batched_inputs]
            pages = pipeline.spot(images, Options())
        outputs = []
        for sample, image, words in zip(batched_inputs, images, pages, strict=True):
            height, width = image.shape[:2]
            size = sample.get("height") or height, sample.get("width") or width
            instances = words_to_instances(words, (height, width), size, pipeline.reads)
            outputs.append({"instances": instances})
        return outputs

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
        model_file, partial, fresh = self._initial_weights
        if model_file:
            load_model_file(self, model_file, partial, fresh)

    def load_state_dict(self, state_dict: Mapping[str, Any], *args: Any, **kwargs: Any) -> Any:
        """Also notes what is still unset, of which Detectron2's checkpointer only warns."""
        result = super().load_state_dict(rename_tensors(state_dict), *args, **kwargs)
        self._unset &= set(result.missing_keys)
        return result

    def check_weights(self) -> None:
        """Raises unless every tensor has been loaded or trained."""
        if self._unset:
            raise InputError(
                f"the model has no weights for {describe_tensors(sorted(self._unset))}: set "
                "MODEL.FILE or MODEL.WEIGHTS to weights that were trained with this config"
            )
