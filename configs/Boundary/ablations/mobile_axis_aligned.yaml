# Table 5: boundary points from axis-aligned boxes.
_BASE_: mobile.yaml
MODEL:
  BOUNDARY:
    ORIENTED: False
OUTPUT_DIR: output/boundary/ablation_axis_aligned
