CUDNN_BENCHMARK: true
DATALOADER:
  ASPECT_RATIO_GROUPING: true
  CACHE_MB: 1024
  FILTER_EMPTY_ANNOTATIONS: true
  NUM_WORKERS: 0
  REPEAT_THRESHOLD: 0.0
  SAMPLER_TRAIN: TrainingSampler
DATASETS:
  PRECOMPUTED_PROPOSAL_TOPK_TEST: 1000
  PRECOMPUTED_PROPOSAL_TOPK_TRAIN: 2000
  PROPOSAL_FILES_TEST: []
  PROPOSAL_FILES_TRAIN: []
  SYNTH:
    BACKGROUNDS: []
    CURVED: 0.3
    FONTS: []
    PHRASES: 0.1
    REUSE: 8
    SIZE:
    - 640
    - 640
    WORDS: []
    WORD_COUNT:
    - 4
    - 30
    WORD_HEIGHT:
    - 8
    - 80
  TEST: []
  TRAIN:
  - drawn
  VAL: []
  WEIGHTS: []
  WORDS: []
  WORD_WEIGHTS: []
GLOBAL:
  HACK: 1.0
INFERENCE:
  CONE: 25.0
  END_MARGIN: 0.2
  EXPRESSION: bireg
  JOIN_WORDS: true
  KERNEL_THRESHOLD: 0.5
  MIN_CELLS: 6
  OUTLINE: closing
  REACH: 3.0
  REGION_THRESHOLD: 0.5
  SCORE_THRESHOLD: 0.76
  SIZE: 0
  SPELLING_WEIGHT: 0.5
  SPLIT_WORDS: true
  SPOT_THRESHOLD: 0.72
  TEXT_THRESHOLD: 0.61
INPUT:
  AUG:
    ASPECT: 1.2
    CANDIDATES: 1
    COLOR: 0.4
    DEGRADE_PROB: 0.15
    FLIP_PROB: 0.15
    MIN_TEXT_HEIGHT: 4.0
    MIN_VISIBLE: 0.2
    ON_TEXT_PROB: 0.8
    PATCH_SIDE:
    - 210
    - 1100
    ROTATION: 20.0
    ROTATION_PROB: 0.5
    SCALE_BY: image
    SHEAR: 0.1
    SHORT_SIDE:
    - 56
    - 80
    SIZE:
    - 64
    - 96
    TEXT_HEIGHT:
    - 16
    - 48
    TURN_PROB: 0.0
  CROP:
    ENABLED: false
    SIZE:
    - 0.9
    - 0.9
    TYPE: relative_range
  FORMAT: RGB
  MASK_FORMAT: polygon
  MAX_SIZE_TEST: 1333
  MAX_SIZE_TRAIN: 1333
  MIN_SIZE_TEST: 0
  MIN_SIZE_TRAIN:
  - 800
  MIN_SIZE_TRAIN_SAMPLING: choice
  RANDOM_FLIP: horizontal
  WORD:
    END_JITTER:
    - 0.11
    - 0.22
    GROUPS:
    - 1
    INVERT_PROB: 0.2
    JITTER: 0.08
    STRETCH:
    - 0.85
    - 1.3
LOSS:
  BIREG:
    BATCH_OHEM: true
    BCE_WEIGHT: 1.0
    EXPAND: 1.2
    KERNEL_WEIGHT: 1.0
    OFFSET_WEIGHT: 0.1
    OHEM_RATIO: 3.0
    ORIENTATION_WEIGHT: 0.2
    REFERENCE_SIZE: 30.0
    SHRINK: 0.6
MODEL:
  ANCHOR_GENERATOR:
    ANGLES:
    - - -90
      - 0
      - 90
    ASPECT_RATIOS:
    - - 0.5
      - 1.0
      - 2.0
    NAME: DefaultAnchorGenerator
    OFFSET: 0.0
    SIZES:
    - - 32
      - 64
      - 128
      - 256
      - 512
  BACKBONE:
    FREEZE_AT: 2
    NAME: build_textdet2_resnet_fpn_backbone
  BIREG:
    HEAD_CHANNELS: 4
    STRIDE: 2
  BOUNDARY:
    BOX:
      CONTEXT:
      - 1.0
      - 1.0
      LOSS_WEIGHT: 1.0
    LONG_SIDE: 0
    MIN_OBJECTNESS: 0.1
    NUM_POINTS: 7
    ORIENTED: true
    POINTS:
      BOXES_PER_IMAGE: 128
      CONTEXT:
      - 1.25
      - 1.5
      CONV_DIM: 256
      CONV_STRIDES:
      - 1
      - 1
      - 1
      - 2
      CROP_SIZE: &id001
      - 8
      - 32
      IN_FEATURES: &id002
      - p2
      - p3
      - p4
      - p5
      LOSS_WEIGHT: 1.0
      SMOOTH_L1_BETA: 0.02
    READ: true
    READER:
      BLOCKS: 0
      CONV_DIMS:
      - 256
      - 256
      - 256
      CROP_SIZE: *id001
      CTC_WEIGHT: 0.0
      GUIDE_WEIGHT: 0.0
      HIDDEN_DIM: 256
      IN_FEATURES: *id002
      JITTER: 0.08
      LOSS_WEIGHT: 1.0
      MAX_LENGTH: 32
      POINT_GRADIENT: 1.0
      POSITIONS: false
      PREDICTED_SHARE: 0.5
      WORDS_PER_IMAGE: 16
  CHARSET: ''
  DEVICE: cpu
  FILE: ''
  FPN:
    FUSE_TYPE: sum
    IN_FEATURES: []
    NORM: BN
    OUT_CHANNELS: 4
  KEYPOINT_ON: false
  LOAD_PROPOSALS: false
  MASK_ON: false
  META_ARCHITECTURE: BiRegSpotter
  PANOPTIC_FPN:
    COMBINE:
      ENABLED: true
      INSTANCES_CONFIDENCE_THRESH: 0.5
      OVERLAP_THRESH: 0.5
      STUFF_AREA_LIMIT: 4096
    INSTANCE_LOSS_WEIGHT: 1.0
  PARTIAL_LOAD: false
  PIXEL_MEAN:
  - 123.675
  - 116.28
  - 103.53
  PIXEL_STD:
  - 58.395
  - 57.12
  - 57.375
  PROPOSAL_GENERATOR:
    MIN_SIZE: 0
    NAME: RPN
  READER:
    CHANNELS:
    - 2
    - 2
    - 4
    - 4
    - 8
    DILATIONS:
    - 1
    DROPOUT: 0.1
  RECTIFIER:
    CHANNELS:
    - 2
    - 2
    - 2
    - 2
    ENABLED: true
    HIDDEN: 4
    NUM_POINTS: 7
  RESNETS:
    DEFORM_MODULATED: false
    DEFORM_NUM_GROUPS: 1
    DEFORM_ON_PER_STAGE:
    - false
    - false
    - false
    - false
    DEPTH: 50
    NORM: ''
    NUM_GROUPS: 1
    OUT_FEATURES:
    - res4
    RES2_OUT_CHANNELS: 2
    RES5_DILATION: 1
    STEM_OUT_CHANNELS: 2
    STRIDE_IN_1X1: true
    WIDTH_PER_GROUP: 1
  RETINANET:
    BBOX_REG_LOSS_TYPE: smooth_l1
    BBOX_REG_WEIGHTS: &id004
    - 1.0
    - 1.0
    - 1.0
    - 1.0
    FOCAL_LOSS_ALPHA: 0.25
    FOCAL_LOSS_GAMMA: 2.0
    IN_FEATURES:
    - p3
    - p4
    - p5
    - p6
    - p7
    IOU_LABELS:
    - 0
    - -1
    - 1
    IOU_THRESHOLDS:
    - 0.4
    - 0.5
    NMS_THRESH_TEST: 0.5
    NORM: ''
    NUM_CLASSES: 80
    NUM_CONVS: 4
    PRIOR_PROB: 0.01
    SCORE_THRESH_TEST: 0.05
    SMOOTH_L1_LOSS_BETA: 0.1
    TOPK_CANDIDATES_TEST: 1000
  ROI_BOX_CASCADE_HEAD:
    BBOX_REG_WEIGHTS:
    - &id003
      - 10.0
      - 10.0
      - 5.0
      - 5.0
    - - 20.0
      - 20.0
      - 10.0
      - 10.0
    - - 30.0
      - 30.0
      - 15.0
      - 15.0
    IOUS:
    - 0.5
    - 0.6
    - 0.7
  ROI_BOX_HEAD:
    BBOX_REG_LOSS_TYPE: smooth_l1
    BBOX_REG_LOSS_WEIGHT: 1.0
    BBOX_REG_WEIGHTS: *id003
    CLS_AGNOSTIC_BBOX_REG: false
    CONV_DIM: 256
    FC_DIM: 1024
    NAME: ''
    NORM: ''
    NUM_CONV: 0
    NUM_FC: 0
    POOLER_RESOLUTION: 14
    POOLER_SAMPLING_RATIO: 0
    POOLER_TYPE: ROIAlignV2
    SMOOTH_L1_BETA: 0.0
    TRAIN_ON_PRED_BOXES: false
  ROI_HEADS:
    BATCH_SIZE_PER_IMAGE: 512
    IN_FEATURES:
    - res4
    IOU_LABELS:
    - 0
    - 1
    IOU_THRESHOLDS:
    - 0.5
    NAME: Res5ROIHeads
    NMS_THRESH_TEST: 0.5
    NUM_CLASSES: 80
    POSITIVE_FRACTION: 0.25
    PROPOSAL_APPEND_GT: true
    SCORE_THRESH_TEST: 0.05
  ROI_KEYPOINT_HEAD:
    CONV_DIMS:
    - 512
    - 512
    - 512
    - 512
    - 512
    - 512
    - 512
    - 512
    LOSS_WEIGHT: 1.0
    MIN_KEYPOINTS_PER_IMAGE: 1
    NAME: KRCNNConvDeconvUpsampleHead
    NORMALIZE_LOSS_BY_VISIBLE_KEYPOINTS: true
    NUM_KEYPOINTS: 17
    POOLER_RESOLUTION: 14
    POOLER_SAMPLING_RATIO: 0
    POOLER_TYPE: ROIAlignV2
  ROI_MASK_HEAD:
    CLS_AGNOSTIC_MASK: false
    CONV_DIM: 256
    NAME: MaskRCNNConvUpsampleHead
    NORM: ''
    NUM_CONV: 0
    POOLER_RESOLUTION: 14
    POOLER_SAMPLING_RATIO: 0
    POOLER_TYPE: ROIAlignV2
  RPN:
    BATCH_SIZE_PER_IMAGE: 256
    BBOX_REG_LOSS_TYPE: smooth_l1
    BBOX_REG_LOSS_WEIGHT: 1.0
    BBOX_REG_WEIGHTS: *id004
    BOUNDARY_THRESH: -1
    CONV_DIMS:
    - -1
    HEAD_NAME: StandardRPNHead
    IN_FEATURES:
    - res4
    IOU_LABELS:
    - 0
    - -1
    - 1
    IOU_THRESHOLDS:
    - 0.3
    - 0.7
    LOSS_WEIGHT: 1.0
    NMS_THRESH: 0.7
    POSITIVE_FRACTION: 0.5
    POST_NMS_TOPK_TEST: 1000
    POST_NMS_TOPK_TRAIN: 2000
    PRE_NMS_TOPK_TEST: 6000
    PRE_NMS_TOPK_TRAIN: 12000
    SMOOTH_L1_BETA: 0.0
  SEM_SEG_HEAD:
    COMMON_STRIDE: 4
    CONVS_DIM: 128
    IGNORE_VALUE: 255
    IN_FEATURES:
    - p2
    - p3
    - p4
    - p5
    LOSS_WEIGHT: 1.0
    NAME: SemSegFPNHead
    NORM: GN
    NUM_CLASSES: 54
  TIMM:
    NAME: mobilenetv3_large_100.ra_in1k
    PRETRAINED: true
  WEIGHTS: ''
OUTPUT_DIR: run
SEED: 0
SOLVER:
  AMP:
    ENABLED: false
  BASE_LR: 0.002
  BETAS:
  - 0.9
  - 0.99
  BIAS_LR_FACTOR: 1.0
  BOXES_PER_BATCH: 0
  CHECKPOINT_PERIOD: 2000
  CLIP_GRADIENTS:
    CLIP_TYPE: value
    CLIP_VALUE: 1.0
    ENABLED: false
    NORM_TYPE: 2.0
  COMPILE: []
  EMA_DECAY: 0.999
  END_FACTOR: 0.01
  FREEZE: []
  FREEZE_NORM: []
  GAMMA: 0.1
  HOLD: 0.2
  IMS_PER_BATCH: 0
  LOG_PERIOD: 20
  LR_FACTORS:
  - - reader.classifier
    - 2.0
  LR_SCHEDULER_NAME: WarmupPolyLR
  MAX_GRAD_NORM: 3.0
  MAX_ITER: 2
  MAX_MINUTES: 0.0
  MOMENTUM: 0.9
  NESTEROV: false
  OPTIMIZER: AdamW
  POLY_LR_POWER: 1.0
  PRECISION: float32
  REFERENCE_WORLD_SIZE: 0
  STEPS:
  - 30000
  WARMUP_FACTOR: 0.001
  WARMUP_ITERS: 1
  WARMUP_METHOD: linear
  WEIGHT_DECAY: 0.05
  WEIGHT_DECAY_BIAS: null
  WEIGHT_DECAY_NORM: 0.0
  WORDS_PER_BATCH: 4
TEST:
  AUG:
    ENABLED: false
    FLIP: true
    MAX_SIZE: 4000
    MIN_SIZES:
    - 400
    - 500
    - 600
    - 700
    - 800
    - 900
    - 1000
    - 1100
    - 1200
  BEST_METRIC: end_to_end/hmean
  COCO_AP: false
  DETECTIONS_PER_IMAGE: 100
  EVAL_PERIOD: 4000
  EXPECTED_RESULTS: []
  KEYPOINT_OKS_SIGMAS: []
  PRECISE_BN:
    ENABLED: false
    NUM_ITER: 200
  TEXT:
    CASE_SENSITIVE: false
    IGNORE_PUNCTUATION: false
    IOU_THRESHOLDS:
    - 0.5
    - 0.7
    LEXICON: ''
    LEXICON_MAX_DISTANCE: 1.5
    LEXICON_PAIRS: false
    LEXICON_WEIGHTED: true
    PROTOCOL: ''
    SPOTTING: end-to-end
VERSION: 2
VIS_PERIOD: 0
