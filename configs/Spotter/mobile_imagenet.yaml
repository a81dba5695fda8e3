# All three parts of spotter-mobile together, from an ImageNet backbone.
_BASE_: ../BiReg/mobile.yaml
MODEL:
  META_ARCHITECTURE: BiRegSpotter
  CHARSET: latin
DATASETS:
  SYNTH:
    PHRASES: 0.1
INPUT:
  WORD:
    END_JITTER: (0.11, 0.22)
INFERENCE:
  END_MARGIN: 0.2
  SPLIT_WORDS: True
SOLVER:
  WORDS_PER_BATCH: 1024
  BOXES_PER_BATCH: 256
  MAX_ITER: 32000
TEST:
  BEST_METRIC: end_to_end/hmean
OUTPUT_DIR: output/spotter/mobile_imagenet
