# Table 5: boundary points from axis-aligned boxes.
_BASE_: r50_finetune.yaml
MODEL:
  FILE: output/boundary/r50_axis_aligned_pretrain/model_final.safetensors
  BOUNDARY:
    ORIENTED: False
OUTPUT_DIR: output/boundary/r50_axis_aligned_finetune
