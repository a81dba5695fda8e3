# Scores the shipped boundary-mobile. Run with --eval-only.
_BASE_: mobile_imagenet.yaml
MODEL:
  FILE: boundary-mobile
  BOUNDARY:
    READER:
      CTC_WEIGHT: 0.0  # That layer only helps training, and is not shipped.
DATASETS:
  TEST: [totaltext_test]
TEST:
  TEXT:
    IGNORE_PUNCTUATION: True
INFERENCE:
  SIZE: 640
OUTPUT_DIR: output/boundary/mobile_test_totaltext
