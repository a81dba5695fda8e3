# Pre-training for msr_totaltext.yaml.
_BASE_: ../r50_synthtext.yaml
INFERENCE:
  EXPRESSION: msr
OUTPUT_DIR: output/bireg/msr_synthtext
