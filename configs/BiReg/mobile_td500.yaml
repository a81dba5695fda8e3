# spotter-mobile's detector, tuned on one CPU core to outline whole lines.
_BASE_: mobile.yaml
MODEL:
  FILE: spotter-mobile
DATASETS:
  TRAIN: [td500_train]
  WEIGHTS: []
  VAL: [td500_val]
  TEST: [td500_test]
DATALOADER:
  NUM_WORKERS: 0
INPUT:
  AUG:
    SIZE: (448, 448)
    SHORT_SIDE: (320, 720)
    ON_TEXT_PROB: 0.85
    ROTATION: 30.0
    TURN_PROB: 0.1
    MIN_VISIBLE: 0.1
SOLVER:
  OPTIMIZER: Muon
  MOMENTUM: 0.95
  IMS_PER_BATCH: 4
  BASE_LR: 0.001
  FREEZE_NORM: [backbone, head]
  WARMUP_ITERS: 40
  MAX_MINUTES: 24.0
  EMA_DECAY: 0.99
  CHECKPOINT_PERIOD: 500
TEST:
  EVAL_PERIOD: 400
  BEST_METRIC: detection/hmean
INFERENCE:
  SIZE: 512
  OUTLINE: rectangle
SEED: 0
OUTPUT_DIR: output/bireg/mobile_td500
