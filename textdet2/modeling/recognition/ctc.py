"""A convolutional CTC recognizer. It has no recurrence, so it exports for crops of any width."""

from collections.abc import Sequence
from typing import Any, ClassVar

from detectron2.config import CfgNode, configurable
from torch import Tensor, nn

from textdet2.modeling.layers import ConvUnit, ResidualBlock, normalize_crops
from textdet2.modeling.registry import RECOGNIZER_REGISTRY
from textdet2.modeling.weights import SymbolHead
from textdet2.text.charset import Charset


@RECOGNIZER_REGISTRY.register()
class CTCRecognizer(SymbolHead):
    """Gives a column of class logits for every four pixels of a straight crop, 32 high.

    Args:
        charset: the characters that it writes.
        channels: of the two stem layers, the two stages, and the layers along the word.
        dilations: of the residual blocks along the word.
        dropout: before the classifier.
    """

    SYMBOL_TENSORS: ClassVar = {"classifier.weight": 0, "classifier.bias": 0}

    @configurable
    def __init__(
        self, *, charset: Charset, channels: Sequence[int], dilations: Sequence[int], dropout: float
    ) -> None:
        super().__init__(charset)
        first, second, third, fourth, wide = channels
        self.stem = nn.Sequential(ConvUnit(3, first, stride=2), ConvUnit(first, second))
        self.stage1 = _stage(second, third, stride=(2, 2))
        self.stage2 = _stage(third, fourth, stride=(2, 1))
        self.collapse = ConvUnit(fourth, wide, kernel=(4, 1), padding=0)
        self.seq = nn.Sequential(*(ResidualBlock(wide, (1, 3), dilation) for dilation in dilations))
        self.dropout = nn.Dropout(dropout)
        self.classifier = nn.Conv2d(wide, charset.size, kernel_size=1)

    @classmethod
    def from_config(cls, cfg: CfgNode, charset: Charset) -> dict[str, Any]:
        return {
            "charset": charset,
            "channels": cfg.MODEL.RECOGNIZER.CHANNELS,
            "dilations": cfg.MODEL.RECOGNIZER.DILATIONS,
            "dropout": cfg.MODEL.RECOGNIZER.DROPOUT,
        }

    def forward(self, crops: Tensor) -> Tensor:
        """Takes (N, 3, 32, W) RGB from 0 to 255 to (N, W / 4, classes) logits."""
        x = self.stage2(self.stage1(self.stem(normalize_crops(crops))))
        x = self.dropout(self.seq(self.collapse(x)))
        return self.classifier(x).flatten(2).transpose(1, 2)


def _stage(in_channels: int, channels: int, stride: tuple[int, int]) -> nn.Sequential:
    first = ConvUnit(in_channels, channels, stride=stride)
    return nn.Sequential(first, ResidualBlock(channels), ResidualBlock(channels))
