# The settings of "Bidirectional Regression for Arbitrary-Shaped Text Detection", section 4.2.
# The paper does not give the head's width or the ranges of its augmentation.
MODEL:
  META_ARCHITECTURE: BiReg
  PIXEL_MEAN: [123.675, 116.28, 103.53]
  PIXEL_STD: [58.395, 57.12, 57.375]
  BACKBONE:
    NAME: build_textdet2_timm_fpn_backbone
  TIMM:
    NAME: resnet50.tv_in1k
    PRETRAINED: True
  FPN:
    OUT_CHANNELS: 256
    NORM: BN
  BIREG:
    HEAD_CHANNELS: 256
    STRIDE: 4
INPUT:
  AUG:
    FLIP_PROB: 0.5
    ASPECT: 1.0
    SHEAR: 0.0
    MIN_VISIBLE: 0.2
    COLOR: 0.0
    DEGRADE_PROB: 0.0
SOLVER:
  OPTIMIZER: Adam
  IMS_PER_BATCH: 16
  BASE_LR: 0.001
  WEIGHT_DECAY: 0.0
  MAX_ITER: 36000
  LR_SCHEDULER_NAME: WarmupPolyLR
  POLY_LR_POWER: 0.9
  WARMUP_ITERS: 0
  EMA_DECAY: 0.0
INFERENCE:
  SIZE: 640
  OUTLINE: alpha
CUDNN_BENCHMARK: True
VERSION: 2
