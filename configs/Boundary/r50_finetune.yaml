# The paper's fine-tuning on real photos.
_BASE_: r50_pretrain.yaml
MODEL:
  FILE: output/boundary/r50_pretrain/model_final.safetensors
DATASETS:
  TRAIN: [icdar2013_trainval, icdar2015_trainval, totaltext_trainval]
  TEST: [totaltext_test]
INPUT:
  AUG:
    SIZE: (640, 640)
    SCALE_BY: patch
    PATCH_SIDE: (210, 1100)
    TURN_PROB: 0.2
SOLVER:
  BASE_LR: 0.001
  STEPS: (80000, 120000)
  MAX_ITER: 140000
OUTPUT_DIR: output/boundary/r50_finetune
