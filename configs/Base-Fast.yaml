# The recipe of the shipped networks, for any of the three parts. docs/training.md lists how it
# departs from the BiReg paper.
MODEL:
  PIXEL_MEAN: [123.675, 116.28, 103.53]
  PIXEL_STD: [58.395, 57.12, 57.375]
  BACKBONE:
    NAME: build_textdet2_timm_fpn_backbone
  TIMM:
    PRETRAINED: True
  FPN:
    OUT_CHANNELS: 64
    NORM: BN
DATASETS:
  TRAIN: [totaltext_train, icdar2015_train, synthetic_scene, synthetic_document]
  WEIGHTS: [48, 35, 12, 5]
  WORDS: [totaltext_train, icdar2015_train, iiit5k_train, synthetic_word]
  WORD_WEIGHTS: [6.5, 3, 1.5, 89]
  VAL: [totaltext_val, icdar2015_val]
  TEST: [totaltext_test, icdar2015_test]
  SYNTH:
    REUSE: 8
DATALOADER:
  NUM_WORKERS: 15
INPUT:
  AUG:
    FLIP_PROB: 0.15
    MIN_VISIBLE: 0.2
LOSS:
  BIREG:
    KERNEL_WEIGHT: 1.0
    ORIENTATION_WEIGHT: 0.2
    BCE_WEIGHT: 1.0
    BATCH_OHEM: True
    REFERENCE_SIZE: 30.0
SOLVER:
  OPTIMIZER: AdamW
  IMS_PER_BATCH: 32
  BASE_LR: 0.002
  BETAS: [0.9, 0.99]
  WEIGHT_DECAY: 0.05
  MAX_GRAD_NORM: 3.0
  MAX_ITER: 16000
  LR_SCHEDULER_NAME: WarmupPolyLR
  POLY_LR_POWER: 1.0
  HOLD: 0.2
  END_FACTOR: 0.01
  WARMUP_ITERS: 300
  CHECKPOINT_PERIOD: 2000
TEST:
  EVAL_PERIOD: 4000
  TEXT:
    IOU_THRESHOLDS: [0.5, 0.7]
CUDNN_BENCHMARK: True
VERSION: 2
