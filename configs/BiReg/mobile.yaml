# The detector of spotter-mobile, from ImageNet.
_BASE_: ../Base-Fast.yaml
MODEL:
  META_ARCHITECTURE: BiReg
SOLVER:
  LR_FACTORS: [[backbone.bottom_up, 0.6]]
TEST:
  BEST_METRIC: detection_iou50/hmean
OUTPUT_DIR: output/bireg/mobile
