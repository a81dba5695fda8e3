_BASE_: mobile.yaml
MODEL:
  TIMM:
    NAME: resnet18.tv_in1k
  FPN:
    OUT_CHANNELS: 128
  BIREG:
    HEAD_CHANNELS: 64
SOLVER:
  BASE_LR: 0.0012
  LR_FACTORS: [[backbone.bottom_up, 0.5]]
OUTPUT_DIR: output/bireg/r18
