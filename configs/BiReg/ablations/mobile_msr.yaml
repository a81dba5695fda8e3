# Table 1's first row: MSR's expression, in which kernel cells regress the outline.
_BASE_: mobile.yaml
INFERENCE:
  EXPRESSION: msr
OUTPUT_DIR: output/bireg/ablation_msr
