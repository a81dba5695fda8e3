# Table 1's second row: the region is the outline itself.
_BASE_: mobile.yaml
LOSS:
  BIREG:
    EXPAND: 1.0
OUTPUT_DIR: output/bireg/ablation_beta1
