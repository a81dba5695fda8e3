# The third stage of spotter-mobile's reader and rectifier, on one CPU core: they learn to find a
# word's ends for themselves, where the detector has cut it short or run on.
_BASE_: reader_cpu.yaml
DATASETS:
  WORD_WEIGHTS: [12, 6, 2, 65, 15]
  SYNTH:
    WORDS:
      - datasets/words/dictionary.txt
      - datasets/words/prose.txt
      - datasets/words/common.txt
      - datasets/words/signs.txt
      - datasets/words/common.txt
      - datasets/words/signs.txt
    PHRASES: 0.1
INPUT:
  AUG:
    DEGRADE_PROB: 0.2
  WORD:
    JITTER: 0.07
    END_JITTER: (0.11, 0.22)
SOLVER:
  BOXES_PER_BATCH: 64
  LR_FACTORS: []
  FREEZE_NORM: [reader, rectifier]
  MAX_MINUTES: 100.0
  HOLD: 0.1
  EMA_DECAY: 0.999
INFERENCE:
  END_MARGIN: 0.2
  SPLIT_WORDS: True
SEED: 1
