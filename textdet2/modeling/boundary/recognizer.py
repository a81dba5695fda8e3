"""The recognition branch: ArbitraryRoIAlign, Table 1's encoder and the attention decoder."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
import torch.nn.functional as F
from detectron2.config import CfgNode, configurable
from detectron2.layers import ShapeSpec
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from textdet2.errors import InputError
from textdet2.modeling.boundary.decoder import AttentionDecoder
from textdet2.modeling.boundary.pooler import CHUNK, PointPooler
from textdet2.modeling.layers import ConvUnit, ResidualBlock
from textdet2.modeling.weights import SymbolHead
from textdet2.text.charset import Charset

_GUIDE_SLACK = 0.15  # how far from its even share, in word lengths, attention goes unpunished


class AttentionRecognizer(SymbolHead):
    """Reads the words inside boundary points from the features that the detector uses."""

    SYMBOL_TENSORS: ClassVar[dict[str, int]] = {
        "decoder.embedding.weight": 0,
        "decoder.classifier.weight": 0,
        "decoder.classifier.bias": 0,
        "ctc.weight": 0,
        "ctc.bias": 0,
    }

    @configurable
    def __init__(
        self,
        *,
        charset: Charset,
        pooler: PointPooler,
        conv_dims: Sequence[int],
        blocks: int,
        hidden_dim: int,
        max_length: int,
        positions: bool,
        loss_weights: tuple[float, float, float],
    ) -> None:
        """`loss_weights` are those of equation 9, the CTC loss and the attention guide."""
        super().__init__(charset)
        if pooler.size[0] != 2 ** len(conv_dims):
            raise InputError(
                f"{len(conv_dims)} encoder stages need a crop {2 ** len(conv_dims)} high, "
                f"not {pooler.size[0]}"
            )
        self.pooler, self.max_length = pooler, max_length
        self.loss_weight, self.ctc_weight, self.guide_weight = loss_weights
        self.encoder = _build_encoder(pooler.channels, conv_dims, blocks)
        channels = conv_dims[-1]
        self.positions = nn.Embedding(pooler.size[1], channels) if positions else None
        self.decoder = AttentionDecoder(channels, hidden_dim, charset.size)
        self.ctc = nn.Linear(channels, charset.size) if self.ctc_weight else None

    @classmethod
    def from_config(
        cls, cfg: CfgNode, input_shape: dict[str, ShapeSpec], charset: Charset
    ) -> dict[str, Any]:
        node = cfg.MODEL.BOUNDARY.READER
        return {
            "charset": charset,
            "pooler": PointPooler(input_shape, node.IN_FEATURES, node.CROP_SIZE),
            "conv_dims": node.CONV_DIMS,
            "blocks": node.BLOCKS,
            "hidden_dim": node.HIDDEN_DIM,
            "max_length": node.MAX_LENGTH,
            "positions": node.POSITIONS,
            "loss_weights": (node.LOSS_WEIGHT, node.CTC_WEIGHT, node.GUIDE_WEIGHT),
        }

    def encode(self, crops: Tensor) -> Tensor:
        """From the pooler's crops to (N, W, C) columns."""
        return self.encoder(crops).squeeze(2).transpose(1, 2)

    def losses(self, crops: Tensor, labels: list[list[int]]) -> dict[str, Tensor]:
        """L_recog, and the aids that are switched on."""
        if not labels:  # Distributed training needs a gradient for every parameter.
            zero = 0 * (crops.sum() + sum(parameter.sum() for parameter in self.parameters()))
            return {name: zero for name, weight in self._loss_weights().items() if weight}
        order = sorted(range(len(labels)), key=lambda i: -len(labels[i]))
        columns = self.encode(crops)[order]
        lengths = torch.tensor([len(labels[i]) for i in order])
        symbols = pad_sequence([torch.tensor([0, *labels[i], 0]) for i in order], batch_first=True)
        symbols = symbols.to(columns.device)
        losses = self._attention_losses(columns, symbols, lengths)
        if self.ctc is not None:
            log_probs = self.ctc(columns).float().log_softmax(dim=2).transpose(0, 1)
            widths = torch.full_like(lengths, len(log_probs))
            losses["loss_ctc"] = F.ctc_loss(
                log_probs, symbols[:, 1:], widths, lengths, zero_infinity=True
            )
        return {name: w * losses[name] for name, w in self._loss_weights().items() if w}

    def read(self, features: dict[str, Tensor], points: Tensor) -> list[np.ndarray]:
        """The lattice of each word inside one image's (N, 2K, 2) points."""
        lattices: list[np.ndarray] = []
        for start in range(0, len(points), CHUNK):
            columns = self.encode(self.pooler(features, points[start : start + CHUNK]))
            probs = self.decoder.greedy(self._placed(columns), self.max_length)
            lattices += map(_to_lattice, probs.cpu().numpy())
        return lattices

    def _placed(self, columns: Tensor) -> Tensor:
        if self.positions is None:
            return columns
        return columns + self.positions.weight.to(columns.dtype)

    def _loss_weights(self) -> dict[str, float]:
        return {
            "loss_recog": self.loss_weight,
            "loss_ctc": self.ctc_weight,
            "loss_guide": self.guide_weight,
        }

    def _attention_losses(
        self, columns: Tensor, symbols: Tensor, lengths: Tensor
    ) -> dict[str, Tensor]:
        """`symbols` is (N, T + 2): each label between two zeros, longest first."""

        def packed(steps: Tensor) -> Any:
            return pack_padded_sequence(steps, lengths + 1, batch_first=True)

        logits, attention = self.decoder(self._placed(columns), packed(symbols))
        steps = torch.arange(symbols.shape[1]) + 0.5
        expected = packed(steps / lengths[:, None]).data.clamp(max=1)
        places = (torch.arange(columns.shape[1]) + 0.5) / columns.shape[1]
        penalty = ((places - expected[:, None]).abs() - _GUIDE_SLACK).relu().to(attention.device)
        return {
            "loss_recog": F.cross_entropy(logits, packed(symbols[:, 1:]).data),
            "loss_guide": (attention * penalty).sum(dim=1).mean(),
        }


def _to_lattice(probs: np.ndarray) -> np.ndarray:
    """The decoder's (T, S) steps up to the word's end, with a blank on each side of every step."""
    steps = probs[: np.append(probs.argmax(1), 0).argmin()]
    lattice = np.zeros((2 * len(steps) + 1, probs.shape[1]), np.float32)
    lattice[::2, 0], lattice[1::2] = 1, steps
    return lattice


def _build_encoder(channels: int, conv_dims: Sequence[int], blocks: int) -> nn.Sequential:
    """Table 1. Read literally its pooling never reduces the height; here each stage halves it."""
    encoder = nn.Sequential()
    for width in conv_dims:
        extra = [ResidualBlock(width) for _ in range(blocks)]
        encoder.append(nn.Sequential(ConvUnit(channels, width), *extra, nn.MaxPool2d((2, 1))))
        channels = width
    return encoder
