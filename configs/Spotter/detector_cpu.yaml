# The last stage of spotter-mobile's detector, on one CPU core, with more pages and rendered signs.
_BASE_: margins_cpu.yaml
DATASETS:
  WEIGHTS: [38, 24, 16, 22]
INPUT:
  AUG:
    SIZE: (416, 416)
    SHORT_SIDE: (440, 1100)
    DEGRADE_PROB: 0.1
    ON_TEXT_PROB: 0.85
SOLVER:
  OPTIMIZER: Muon
  MOMENTUM: 0.95
  IMS_PER_BATCH: 6
  WORDS_PER_BATCH: 0
  BOXES_PER_BATCH: 0
  BASE_LR: 0.0003
  FREEZE:
    - backbone.bottom_up.network.conv_stem
    - backbone.bottom_up.network.bn1
    - backbone.bottom_up.network.blocks.0
    - backbone.bottom_up.network.blocks.1
  FREEZE_NORM: [backbone, head]
  WARMUP_ITERS: 50
  MAX_MINUTES: 70.0
  EMA_DECAY: 0.997
