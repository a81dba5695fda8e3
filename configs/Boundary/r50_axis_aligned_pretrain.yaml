# Table 5: boundary points from axis-aligned boxes.
_BASE_: r50_pretrain.yaml
MODEL:
  BOUNDARY:
    ORIENTED: False
OUTPUT_DIR: output/boundary/r50_axis_aligned_pretrain
