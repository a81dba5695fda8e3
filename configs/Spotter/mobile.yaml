# The shipped spotter-mobile. --eval-only scores it; without that flag it is trained further.
_BASE_: mobile_imagenet.yaml
MODEL:
  FILE: spotter-mobile
SOLVER:
  BASE_LR: 0.0007
  MAX_ITER: 16000
OUTPUT_DIR: output/spotter/mobile
