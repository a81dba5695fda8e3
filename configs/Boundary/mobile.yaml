# Trains the shipped boundary-mobile further, on one CPU core.
_BASE_: mobile_imagenet.yaml
MODEL:
  FILE: boundary-mobile
  PARTIAL_LOAD: True  # The file lacks the CTC layer, which only helps training.
  BOUNDARY:
    READER:
      CTC_WEIGHT: 0.3
DATASETS:
  TRAIN: [totaltext_train, icdar2015_train, icdar2013_train, synthetic_scene]
  WEIGHTS: [68, 15, 5, 12]
  WORDS:
    [totaltext_train, icdar2015_train, icdar2013_train, iiit5k_train, born-digital_train, synthetic_word]
  WORD_WEIGHTS: [18, 5, 1.5, 4, 3.5, 68]
SOLVER:
  BASE_LR: 0.001
  MAX_ITER: 3800
  WORDS_PER_BATCH: 80
  # The new CTC layer must catch up before its errors disturb the encoder.
  LR_FACTORS: [[backbone.bottom_up, 0.3], [backbone, 0.5], [attention_recognizer.ctc, 25.0]]
  FREEZE_NORM: [backbone]
OUTPUT_DIR: output/boundary/mobile
