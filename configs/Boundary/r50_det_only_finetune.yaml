# The "det only" rows of Tables 2 and 3: no recognition branch.
_BASE_: r50_finetune.yaml
MODEL:
  FILE: output/boundary/r50_det_only_pretrain/model_final.safetensors
  BOUNDARY:
    READ: False
OUTPUT_DIR: output/boundary/r50_det_only_finetune
