# Trains the shipped boundary-mobile further, on one CPU core.
_BASE_: mobile_imagenet.yaml
MODEL:
  FILE: boundary-mobile
  PARTIAL_LOAD: True  # The file lacks the CTC layer, which only helps training.
SOLVER:
  BASE_LR: 0.001
  MAX_MINUTES: 120.0
  FREEZE: [backbone.bottom_up]
  FREEZE_NORM: [backbone]
OUTPUT_DIR: output/boundary/mobile
