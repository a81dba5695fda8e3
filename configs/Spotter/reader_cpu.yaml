# The second stage of spotter-mobile's reader, on one CPU core: accented letters, currency signs, and
# the crop widths at which it reads. docs/synth.md makes the word lists.
_BASE_: ../Base-Fast.yaml
MODEL:
  META_ARCHITECTURE: BiRegSpotter
  FILE: spotter-mobile
  PARTIAL_LOAD: True
  CHARSET: latin
DATASETS:
  WORDS: [totaltext_train, icdar2015_train, iiit5k_train, synthetic_word, synthetic_document]
  WORD_WEIGHTS: [8, 4, 2, 66, 20]
  VAL: []
  TEST: []
  SYNTH:
    WORDS:
      - datasets/words/dictionary.txt
      - datasets/words/prose.txt
      - datasets/words/signs.txt
      - datasets/words/accents.txt
    BACKGROUNDS: [datasets/backgrounds]
    REUSE: 1
DATALOADER:
  NUM_WORKERS: 0
INPUT:
  WORD:
    JITTER: 0.06
SOLVER:
  IMS_PER_BATCH: 0
  WORDS_PER_BATCH: 96
  BASE_LR: 0.0003
  LR_FACTORS: [[recognizer.classifier, 5.0]]
  FREEZE: [reader.stem]
  FREEZE_NORM: [reader]
  WEIGHT_DECAY: 0.01
  WARMUP_ITERS: 100
  MAX_MINUTES: 58.0
  EMA_DECAY: 0.998
  CHECKPOINT_PERIOD: 200
  LOG_PERIOD: 50
TEST:
  EVAL_PERIOD: 0
SEED: 0
