"""The parts that a config names. docs/extending.md has the contract of each."""

from detectron2.utils.registry import Registry

# MODEL.BIREG.NAME, called with the config and the backbone's output shapes.
TEXT_HEAD_REGISTRY = Registry("TEXT_HEAD")
# LOSS.BIREG.NAME, called with the config.
TEXT_LOSS_REGISTRY = Registry("TEXT_LOSS")
# MODEL.RECTIFIER.NAME, called with the config.
RECTIFIER_REGISTRY = Registry("RECTIFIER")
# MODEL.RECOGNIZER.NAME, called with the config and the charset.
RECOGNIZER_REGISTRY = Registry("RECOGNIZER")
