# A recognizer of single words and its rectifier, from scratch, on word crops.
_BASE_: ../Base-Fast.yaml
MODEL:
  META_ARCHITECTURE: TextRecognizer
DATASETS:
  VAL: [totaltext_val, icdar2015_val, iiit5k_val]
  TEST: [totaltext_test, icdar2015_test, iiit5k_test]
SOLVER:
  WORDS_PER_BATCH: 1024
  BOXES_PER_BATCH: 256
  MAX_ITER: 32000
TEST:
  BEST_METRIC: end_to_end/hmean
  TEXT:
    IGNORE_PUNCTUATION: True
OUTPUT_DIR: output/reader/ctc
