# All three parts of spotter-mobile together, from an ImageNet backbone.
_BASE_: ../BiReg/mobile.yaml
MODEL:
  META_ARCHITECTURE: BiRegSpotter
  CHARSET: latin
SOLVER:
  WORDS_PER_BATCH: 1024
  BOXES_PER_BATCH: 256
  MAX_ITER: 32000
TEST:
  BEST_METRIC: end_to_end/hmean
OUTPUT_DIR: output/spotter/mobile_imagenet
