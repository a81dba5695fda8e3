# Table 1, second row: the region is the outline itself.
_BASE_: ../r50_totaltext.yaml
MODEL:
  FILE: output/bireg/beta1_synthtext/model_final.safetensors
LOSS:
  BIREG:
    EXPAND: 1.0
OUTPUT_DIR: output/bireg/beta1_totaltext
