# What `textdet2 train` sets on top of the model that it starts from. It adds the datasets, the
# charset, the parts to train and the length of the run.
MODEL:
  PARTIAL_LOAD: True
DATASETS:
  SYNTH:
    REUSE: 4
INPUT:
  AUG:
    SCALE_BY: text
    TEXT_HEIGHT: (12, 56)
    MIN_VISIBLE: 0.3
  WORD:
    END_JITTER: (0.05, 0.15)
LOSS:
  BIREG:
    KERNEL_WEIGHT: 1.0
    ORIENTATION_WEIGHT: 0.2
    BCE_WEIGHT: 1.0
    BATCH_OHEM: True
    REFERENCE_SIZE: 30.0
SOLVER:
  OPTIMIZER: Muon
  BASE_LR: 0.0002
  BETAS: (0.9, 0.99)
  WEIGHT_DECAY: 0.01
  MAX_GRAD_NORM: 3.0
  WARMUP_ITERS: 20
  LR_SCHEDULER_NAME: WarmupPolyLR
  POLY_LR_POWER: 1.0
  HOLD: 0.2
  END_FACTOR: 0.01
  EMA_DECAY: 0.99
  LOG_PERIOD: 5
TEST:
  EVAL_PERIOD: 2000
  TEXT:
    CASE_SENSITIVE: True
