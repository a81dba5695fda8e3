# Table 1's last row, β = 1.2, in minutes on a CPU: a new head on spotter-mobile's backbone.
_BASE_: ../../Base-BiReg.yaml
MODEL:
  FILE: spotter-mobile
  FRESH: [head]
  TIMM:
    NAME: mobilenetv3_large_100.ra_in1k
  FPN:
    OUT_CHANNELS: 64
  BIREG:
    HEAD_CHANNELS: 48
DATASETS:
  TRAIN: [totaltext_train]
  TEST: [totaltext_test]
DATALOADER:
  NUM_WORKERS: 0
INPUT:
  AUG:
    SIZE: (384, 384)
    SHORT_SIDE: (440, 900)
    FLIP_PROB: 0.0
SOLVER:
  IMS_PER_BATCH: 4
  BASE_LR: 0.003
  MAX_ITER: 900
  FREEZE: [backbone.bottom_up]
  FREEZE_NORM: [backbone]
  LR_FACTORS: [[backbone, 0.1]]
TEST:
  TEXT:
    IOU_THRESHOLDS: [0.5, 0.7, 0.9]
INFERENCE:
  SCORE_THRESHOLD: 0.8  # the best on validation for all three rows
SEED: 0
OUTPUT_DIR: output/bireg/ablation
