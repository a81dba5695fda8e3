MODEL:
  META_ARCHITECTURE: BoundarySpotter
  PIXEL_MEAN: [123.675, 116.28, 103.53]
  PIXEL_STD: [58.395, 57.12, 57.375]
  BACKBONE:
    NAME: build_textdet2_timm_fpn_backbone
  PROPOSAL_GENERATOR:
    NAME: BoundaryRPN
    MIN_SIZE: 2
  ANCHOR_GENERATOR:
    SIZES: [[16, 24], [32, 48], [64, 96], [160, 288]]
    ASPECT_RATIOS: [[0.1, 0.25, 0.5, 1.0, 3.0]]  # height over width
  RPN:
    IN_FEATURES: [p2, p3, p4, p5]
    PRE_NMS_TOPK_TRAIN: 2000
    POST_NMS_TOPK_TRAIN: 1000
    # Only a guard against an untrained model: BOUNDARY.MIN_OBJECTNESS decides the number.
    PRE_NMS_TOPK_TEST: 30000
    POST_NMS_TOPK_TEST: 120000
  ROI_HEADS:
    NAME: BoundaryROIHeads
    NUM_CLASSES: 1
    IN_FEATURES: [p2, p3, p4, p5]
    NMS_THRESH_TEST: 0.5  # of the smaller polygon's area
  ROI_BOX_HEAD:
    NAME: FastRCNNConvFCHead
    NUM_FC: 3
    POOLER_RESOLUTION: 7
DATALOADER:
  FILTER_EMPTY_ANNOTATIONS: False
VERSION: 2
