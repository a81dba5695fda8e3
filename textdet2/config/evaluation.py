"""Config keys for scoring. docs/evaluation.md describes the protocols."""

from detectron2.config import CfgNode


def add_evaluation_config(cfg: CfgNode) -> None:
    text = cfg.TEST.TEXT = CfgNode()
    text.PROTOCOL = ""  # for detection; empty takes the one in the dataset's metadata
    text.IOU_THRESHOLDS = ()  # also report the `iou` protocol at each of these
    text.SPOTTING = "end-to-end"  # or "word-spotting"
    text.IGNORE_PUNCTUATION = False
    text.CASE_SENSITIVE = False

    # Empty for none, "full", a word list, or a folder or zip with a list for each image.
    text.LEXICON = ""
    text.LEXICON_PAIRS = False  # each line is an entry and the spelling that it stands for
    text.LEXICON_WEIGHTED = True  # weigh edits by the recognizer's character probabilities
    text.LEXICON_MAX_DISTANCE = 1.5  # readings this far from every entry are dropped

    cfg.TEST.COCO_AP = False  # also report box and mask AP
