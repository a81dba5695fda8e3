# Detectron2's rotated RPN in place of the paper's horizontal one.
_BASE_: mobile.yaml
MODEL:
  PROPOSAL_GENERATOR:
    NAME: BoundaryRRPN
  ANCHOR_GENERATOR:
    NAME: RotatedAnchorGenerator
    SIZES: [[26], [72], [186]]
    ASPECT_RATIOS: [[0.2, 0.5]]
    ANGLES: [[-60, -30, 0, 30, 60, 90]]
  RPN:
    BBOX_REG_WEIGHTS: (1.0, 1.0, 1.0, 1.0, 1.0)
OUTPUT_DIR: output/boundary/ablation_rotated
