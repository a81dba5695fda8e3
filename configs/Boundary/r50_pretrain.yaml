# The paper's model and its pre-training. It does not give the anchors or the thresholds.
_BASE_: ../Base-Boundary.yaml
MODEL:
  CHARSET: alphanumeric
  TIMM:
    NAME: resnet50.tv_in1k
    PRETRAINED: True
  BOUNDARY:
    LONG_SIDE: 1100
DATASETS:
  TRAIN: [synthtext_trainval]
INPUT:
  AUG:
    SIZE: (800, 800)
    SCALE_BY: fit
    ASPECT: 1.0
    SHEAR: 0.0
    ROTATION_PROB: 0.0
    COLOR: 0.0
    DEGRADE_PROB: 0.0
SOLVER:
  OPTIMIZER: SGD
  IMS_PER_BATCH: 16
  BASE_LR: 0.01
  MOMENTUM: 0.9
  WEIGHT_DECAY: 0.0001
  LR_SCHEDULER_NAME: WarmupMultiStepLR
  STEPS: (100000, 200000)
  MAX_ITER: 270000
  FREEZE_NORM: [backbone.bottom_up]
  EMA_DECAY: 0.0
INFERENCE:
  SCORE_THRESHOLD: 0.7
  SPOT_THRESHOLD: 0.5
  TEXT_THRESHOLD: 0.8
OUTPUT_DIR: output/boundary/r50_pretrain
