# Table 3. Run with --eval-only.
_BASE_: r50_finetune.yaml
MODEL:
  FILE: output/boundary/r50_finetune/model_final.safetensors
  BOUNDARY:
    LONG_SIDE: 1280
DATASETS:
  TEST: [icdar2013_test]
OUTPUT_DIR: output/boundary/r50_test_icdar2013
