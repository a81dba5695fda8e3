# All three parts of spotter-mobile together, from an ImageNet backbone, on a GPU.
_BASE_: ../BiReg/mobile.yaml
MODEL:
  META_ARCHITECTURE: BiRegSpotter
  CHARSET: latin-extended
DATASETS:
  TRAIN: [totaltext_train, icdar2015_train, icdar2013_train, sroie_train, synthetic_scene, synthetic_document]
  WEIGHTS: [40, 22, 3, 5, 10, 20]
  WORDS:
    - totaltext_train
    - icdar2015_train
    - icdar2013_train
    - iiit5k_train
    - born-digital_train
    - sroie_train
    - docbank_train
    - synthetic_line
    - synthetic_sign
  WORD_WEIGHTS: [5, 2.5, 0.5, 1, 1, 4, 2, 32, 52]
  VAL: [totaltext_val, icdar2015_val, born-digital_val, funsd_val]
  SYNTH:
    BLANKS: 0.025
INPUT:
  WORD:
    JITTER: 0.06
    END_JITTER: (0.04, 0.22)
    GROUPS: (0.2, 0.2, 0.2, 0.18, 0.15, 0.07)
    STRETCH: (0.88, 1.14)
INFERENCE:
  END_MARGIN: 0.7
  LINK_GAP: 2.5
  COLUMNS_PER_HEIGHT: 26.0
  TEXT_THRESHOLD: 0.75
  PRINT_THRESHOLD: 0.6
  SPLIT_WORDS: True
SOLVER:
  WORDS_PER_BATCH: 1024
  BOXES_PER_BATCH: 256
  MAX_ITER: 32000
TEST:
  BEST_METRIC: end_to_end/hmean
OUTPUT_DIR: output/spotter/mobile_imagenet
