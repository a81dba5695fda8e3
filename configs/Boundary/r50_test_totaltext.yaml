# Table 2. Run with --eval-only.
_BASE_: r50_finetune.yaml
MODEL:
  FILE: output/boundary/r50_finetune/model_final.safetensors
  BOUNDARY:
    LONG_SIDE: 1100
DATASETS:
  TEST: [totaltext_test]
OUTPUT_DIR: output/boundary/r50_test_totaltext
