_BASE_: ../Base-BiReg.yaml
MODEL:
  FILE: output/bireg/r50_synthtext/model_final.safetensors
DATASETS:
  TRAIN: [td500_train, tr400_trainval]
  VAL: [td500_val]
  TEST: [td500_test]
INFERENCE:
  SIZE: 736
  OUTLINE: rectangle
OUTPUT_DIR: output/bireg/r50_td500
