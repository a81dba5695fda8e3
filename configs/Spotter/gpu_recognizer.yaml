# Trains spotter-mobile's recognizer further on a GPU.
_BASE_: mobile.yaml
DATASETS:
  WORD_WEIGHTS: [7, 3.5, 0.6, 1.5, 1.2, 6, 2, 4, 34, 42]
  SYNTH:
    REUSE: 2
DATALOADER:
  NUM_WORKERS: 14
  MAX_USES: 4
LOSS:
  TEACHER:
    FILE: ""
SOLVER:
  OPTIMIZER: Muon
  MOMENTUM: 0.95
  IMS_PER_BATCH: 0
  WORDS_PER_BATCH: 1024
  BASE_LR: 0.0005
  LR_FACTORS: []
  FREEZE: []
  WEIGHT_DECAY: 0.02
  WARMUP_ITERS: 100
  MAX_MINUTES: 24.0
  CHECKPOINT_PERIOD: 2000
  LOG_PERIOD: 100
CUDNN_BENCHMARK: False  # The crops come in many widths.
OUTPUT_DIR: output/spotter/gpu_recognizer
