# Detectron2's rotated RPN in place of the paper's horizontal one.
_BASE_: r50_pretrain.yaml
MODEL:
  PROPOSAL_GENERATOR:
    NAME: BoundaryRRPN
  ANCHOR_GENERATOR:
    NAME: RotatedAnchorGenerator
    SIZES: [[20], [44], [96], [208]]
    ASPECT_RATIOS: [[0.15, 0.45]]
    ANGLES: [[-60, -30, 0, 30, 60, 90]]
  RPN:
    BBOX_REG_WEIGHTS: (1.0, 1.0, 1.0, 1.0, 1.0)
    IOU_THRESHOLDS: [0.3, 0.6]
OUTPUT_DIR: output/boundary/r50_rotated_pretrain
