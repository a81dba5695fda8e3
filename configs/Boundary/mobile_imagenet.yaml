# The architecture of boundary-mobile, from an ImageNet backbone, in batches that suit a CPU.
_BASE_: ../Base-Boundary.yaml
MODEL:
  TIMM:
    PRETRAINED: True
  CHARSET: ascii
  FPN:
    OUT_CHANNELS: 64
    NORM: BN
  ANCHOR_GENERATOR:
    SIZES: [[20, 34], [56, 90], [144, 240]]
    ASPECT_RATIOS: [[0.16, 0.36, 0.8, 2.5]]
    OFFSET: 0.5
  RPN:
    IN_FEATURES: [p3, p4, p5]
    IOU_THRESHOLDS: [0.3, 0.55]
    BATCH_SIZE_PER_IMAGE: 128
    PRE_NMS_TOPK_TRAIN: 200
    POST_NMS_TOPK_TRAIN: 128
    NMS_THRESH: 0.65
  ROI_HEADS:
    BATCH_SIZE_PER_IMAGE: 64
    POSITIVE_FRACTION: 0.4
  ROI_BOX_HEAD:
    NUM_CONV: 2
    CONV_DIM: 32
    NORM: BN
    NUM_FC: 2
    FC_DIM: 112
    POOLER_RESOLUTION: 8
  BOUNDARY:
    MIN_OBJECTNESS: 0.4
    BOX:
      CONTEXT: (1.4, 1.5)
      LOSS_WEIGHT: 0.5
    POINTS:
      IN_FEATURES: [p2]
      CROP_SIZE: (8, 16)
      CONV_DIM: 64
      CONV_STRIDES: (1, 2, 1, 1)
      BOXES_PER_IMAGE: 12
      LOSS_WEIGHT: 6.0
    READER:
      IN_FEATURES: [p2]
      CONV_DIMS: (64, 96, 160)
      BLOCKS: 1
      HIDDEN_DIM: 128
      JITTER: 0.06
      POINT_GRADIENT: 0.05
      POSITIONS: True
      CTC_WEIGHT: 1.0
      GUIDE_WEIGHT: 2.0
DATASETS:
  TRAIN: [totaltext_train, icdar2015_train, synthetic_scene, synthetic_document]
  WEIGHTS: [0.7, 0.13, 0.12, 0.05]
  WORDS:
    [totaltext_train, icdar2015_train, iiit5k_train, synthetic_word, synthetic_scene, synthetic_document]
  WORD_WEIGHTS: [0.22, 0.05, 0.04, 0.45, 0.19, 0.05]
  SYNTH:
    WORD_HEIGHT: (12, 64)
    WORD_COUNT: (12, 36)
DATALOADER:
  NUM_WORKERS: 0
  CACHE_MB: 2048
INPUT:
  AUG:
    SIZE: (384, 384)
    SHORT_SIDE: (340, 900)
    TEXT_HEIGHT: (14, 42)  # on the sheets of words
    ROTATION: 35.0
    ROTATION_PROB: 0.35
    DEGRADE_PROB: 0.08
    ON_TEXT_PROB: 0.9
    CANDIDATES: 2
    TURN_PROB: 0.02
    MIN_VISIBLE: 0.7
    MIN_TEXT_HEIGHT: 6.0
SOLVER:
  OPTIMIZER: Muon
  BASE_LR: 0.004
  BETAS: (0.9, 0.99)
  MOMENTUM: 0.95
  WEIGHT_DECAY: 0.05
  LR_SCHEDULER_NAME: WarmupPolyLR
  POLY_LR_POWER: 1.0
  HOLD: 0.15
  END_FACTOR: 0.01
  WARMUP_ITERS: 60
  MAX_ITER: 60000
  MAX_GRAD_NORM: 5.0
  IMS_PER_BATCH: 3
  WORDS_PER_BATCH: 48
  LR_FACTORS: [[backbone, 0.5]]
  EMA_DECAY: 0.998
  CHECKPOINT_PERIOD: 500
  LOG_PERIOD: 100
INFERENCE:
  SCORE_THRESHOLD: 0.85
  SPOT_THRESHOLD: 0.85
  TEXT_THRESHOLD: 0.8
SEED: 0
OUTPUT_DIR: output/boundary/mobile_imagenet
