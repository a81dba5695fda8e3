# Pre-training. The four benchmark configs start from its final model.
_BASE_: ../Base-BiReg.yaml
DATASETS:
  TRAIN: [synthtext_trainval]
OUTPUT_DIR: output/bireg/r50_synthtext
