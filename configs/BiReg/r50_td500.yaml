_BASE_: ../Base-BiReg.yaml
MODEL:
  FILE: output/bireg/r50_synthtext/model_final.safetensors
DATASETS:
  TRAIN: [td500_trainval, tr400_trainval]
  TEST: [td500_test]
INFERENCE:
  SIZE: 736
  OUTLINE: rectangle
OUTPUT_DIR: output/bireg/r50_td500
