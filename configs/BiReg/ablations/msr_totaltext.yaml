# Table 1, first row: MSR's expression, in which kernel cells regress the outline.
_BASE_: ../r50_totaltext.yaml
MODEL:
  FILE: output/bireg/msr_synthtext/model_final.safetensors
INFERENCE:
  EXPRESSION: msr
OUTPUT_DIR: output/bireg/msr_totaltext
