# The shipped spotter-mobile. --eval-only scores it. Without that flag it is trained further, in
# batches that suit a CPU; docs/training.md makes the files under datasets/.
_BASE_: mobile_imagenet.yaml
MODEL:
  CHARSET: ""  # that of the weights
  FILE: spotter-mobile
DATASETS:
  TRAIN:
    - totaltext_train
    - icdar2015_train
    - icdar2013_train
    - sroie_train
    - datasets/screens/labels.jsonl
    - synthetic_scene
    - synthetic_document
  WEIGHTS: [36, 20, 3, 4, 7, 10, 20]
  WORDS:
    - totaltext_train
    - icdar2015_train
    - icdar2013_train
    - iiit5k_train
    - born-digital_train
    - sroie_train
    - docbank_train
    - datasets/screens/labels.jsonl
    - synthetic_line
    - synthetic_sign
  WORD_WEIGHTS: [11, 5, 0.7, 2.3, 1.5, 8.5, 2, 6, 33, 30]
  SYNTH:
    WORDS: [datasets/words/dictionary.txt, datasets/words/common.txt, datasets/words/signs.txt]
    TEXTS:
      - datasets/words/prose.txt
      - datasets/words/code.txt
      - datasets/words/languages.txt
      - datasets/words/rare.txt
    BACKGROUNDS: [datasets/backgrounds]
    REUSE: 1
DATALOADER:
  NUM_WORKERS: 0
  CACHE_MB: 6000
INPUT:
  AUG:
    SIZE: (384, 384)
    SHORT_SIDE: (440, 1200)
    ROTATION_PROB: 0.35
    TURN_PROB: 0.03
    FLIP_PROB: 0.0
    DEGRADE_PROB: 0.07
    COLOR: 0.3
LOSS:
  TEACHER:
    FILE: spotter-mobile
    WEIGHT: 0.8
    DATASETS: [totaltext_train, icdar2015_train, icdar2013_train, iiit5k_train, born-digital_train, synthetic_sign]
SOLVER:
  IMS_PER_BATCH: 6
  WORDS_PER_BATCH: 104
  BOXES_PER_BATCH: 0
  BASE_LR: 0.0003
  LR_FACTORS: [[backbone, 0.3], [head, 0.5], [recognizer.classifier, 4.0]]
  FREEZE: [recognizer.stem]
  FREEZE_NORM: [backbone, head, recognizer]
  WEIGHT_DECAY: 0.01
  WARMUP_ITERS: 40
  HOLD: 0.15
  MAX_ITER: 13000
  EMA_DECAY: 0.998
  CHECKPOINT_PERIOD: 300
OUTPUT_DIR: output/spotter/mobile
