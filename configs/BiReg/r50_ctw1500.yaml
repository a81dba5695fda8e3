_BASE_: ../Base-BiReg.yaml
MODEL:
  FILE: output/bireg/r50_synthtext/model_final.safetensors
DATASETS:
  TRAIN: [ctw1500_trainval]
  TEST: [ctw1500_test]
OUTPUT_DIR: output/bireg/r50_ctw1500
