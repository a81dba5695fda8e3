# The "det only" rows of Tables 2 and 3: no recognition branch.
_BASE_: r50_pretrain.yaml
MODEL:
  BOUNDARY:
    READ: False
OUTPUT_DIR: output/boundary/r50_det_only_pretrain
