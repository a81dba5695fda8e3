# Table 5's oriented boxes, in minutes on a CPU: a new RPN, box head and point head between
# boundary-mobile's backbone and its recognizer, which stay as they are.
_BASE_: ../mobile_imagenet.yaml
MODEL:
  FILE: boundary-mobile
  FRESH: [proposal_generator, roi_heads]
  RPN:
    PRE_NMS_TOPK_TRAIN: 80
  BOUNDARY:
    READER:
      CTC_WEIGHT: 0.0
      WORDS_PER_IMAGE: 1
      POINT_GRADIENT: 0.0
DATASETS:
  TRAIN: [totaltext_train]
  WEIGHTS: []
  WORDS: []
  WORD_WEIGHTS: []
  TEST: [totaltext_test]
SOLVER:
  WORDS_PER_BATCH: 0
  MAX_ITER: 1000
  EMA_DECAY: 0.0
  FREEZE: [backbone, attention_recognizer]
TEST:
  TEXT:
    PROTOCOL: iou
INFERENCE:
  SIZE: 640
OUTPUT_DIR: output/boundary/ablation
