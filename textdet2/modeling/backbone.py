"""Detectron2's FPN, p2 to p5, over its own ResNets or any timm network."""

import timm
from detectron2.config import CfgNode
from detectron2.layers import ShapeSpec
from detectron2.modeling import BACKBONE_REGISTRY, FPN, Backbone, build_resnet_backbone
from torch import Tensor

from textdet2.errors import InputError

_LEVELS = {4: "res2", 8: "res3", 16: "res4", 32: "res5"}


class TimmBackbone(Backbone):
    """A timm network that gives its features at strides 4 to 32 the names of a ResNet's."""

    def __init__(self, name: str, pretrained: bool = False) -> None:
        super().__init__()
        # Anything else could be a hub address, which a model file must not make us fetch.
        if ":" in name or not timm.is_model(name):
            raise InputError(f"timm has no model named {name!r}")
        network = timm.create_model(name, pretrained=pretrained, features_only=True)
        self._strides = network.feature_info.reduction()
        if not set(_LEVELS) <= set(self._strides):
            raise InputError(f"{name} has features at strides {self._strides}, not at 4 to 32")
        channels = dict(zip(self._strides, network.feature_info.channels(), strict=True))
        self._out_features = list(_LEVELS.values())
        self._out_feature_strides = {level: stride for stride, level in _LEVELS.items()}
        self._out_feature_channels = {level: channels[stride] for stride, level in _LEVELS.items()}
        self._is_channels_last = getattr(network, "output_fmt", "NCHW") == "NHWC"
        self.network = network

    def forward(self, x: Tensor) -> dict[str, Tensor]:
        features = dict(zip(self._strides, self.network(x), strict=True))
        if self._is_channels_last:
            features = {stride: x.permute(0, 3, 1, 2) for stride, x in features.items()}
        return {level: features[stride] for stride, level in _LEVELS.items()}


@BACKBONE_REGISTRY.register()
def build_textdet2_timm_fpn_backbone(cfg: CfgNode, input_shape: ShapeSpec) -> FPN:
    pretrained = cfg.MODEL.TIMM.PRETRAINED and not (cfg.MODEL.FILE or cfg.MODEL.WEIGHTS)
    return _build_fpn(cfg, TimmBackbone(cfg.MODEL.TIMM.NAME, pretrained))


@BACKBONE_REGISTRY.register()
def build_textdet2_resnet_fpn_backbone(cfg: CfgNode, input_shape: ShapeSpec) -> FPN:
    cfg = cfg.clone()
    cfg.defrost()
    cfg.MODEL.RESNETS.OUT_FEATURES = list(_LEVELS.values())
    return _build_fpn(cfg, build_resnet_backbone(cfg, input_shape))


def _build_fpn(cfg: CfgNode, bottom_up: Backbone) -> FPN:
    fpn = cfg.MODEL.FPN
    return FPN(
        bottom_up, list(_LEVELS.values()), fpn.OUT_CHANNELS, fpn.NORM, fuse_type=fpn.FUSE_TYPE
    )
