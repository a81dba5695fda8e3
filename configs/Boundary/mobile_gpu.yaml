# Trains the shipped boundary-mobile further on a GPU. docs/synth.md makes the files under datasets/.
_BASE_: mobile.yaml
MODEL:
  BOUNDARY:
    READER:
      BLOCKS: 3
DATASETS:
  WEIGHTS: [62, 18, 5, 15]
  WORD_WEIGHTS: [12, 4, 1, 2.5, 2, 78.5]
  SYNTH:
    WORDS: [datasets/words/dictionary.txt, datasets/words/common.txt, datasets/words/signs.txt]
    BACKGROUNDS: [datasets/backgrounds]
    REUSE: 2
DATALOADER:
  NUM_WORKERS: 14
  MAX_USES: 3
INPUT:
  AUG:
    SIZE: (512, 512)
    SHORT_SIDE: (360, 1000)
SOLVER:
  BASE_LR: 0.0014
  IMS_PER_BATCH: 8
  WORDS_PER_BATCH: 448
  LR_FACTORS: [[backbone.bottom_up, 0.3], [backbone, 0.5], [attention_recognizer.ctc, 10.0]]
  WEIGHT_DECAY: 0.03
  MAX_MINUTES: 24.0
  CHECKPOINT_PERIOD: 2000
OUTPUT_DIR: output/boundary/mobile_gpu
