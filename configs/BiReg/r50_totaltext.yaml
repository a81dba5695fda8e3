_BASE_: ../Base-BiReg.yaml
MODEL:
  FILE: output/bireg/r50_synthtext/model_final.safetensors
DATASETS:
  TRAIN: [totaltext_trainval]
  TEST: [totaltext_test]
TEST:
  TEXT:
    IOU_THRESHOLDS: [0.5, 0.6, 0.7, 0.8, 0.9]
OUTPUT_DIR: output/bireg/r50_totaltext
