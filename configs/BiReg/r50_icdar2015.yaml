_BASE_: ../Base-BiReg.yaml
MODEL:
  FILE: output/bireg/r50_synthtext/model_final.safetensors
DATASETS:
  TRAIN: [icdar2015_trainval]
  TEST: [icdar2015_test]
INFERENCE:
  SIZE: 736
  OUTLINE: rectangle
OUTPUT_DIR: output/bireg/r50_icdar2015
