# Pre-training for beta1_totaltext.yaml.
_BASE_: ../r50_synthtext.yaml
LOSS:
  BIREG:
    EXPAND: 1.0
OUTPUT_DIR: output/bireg/beta1_synthtext
