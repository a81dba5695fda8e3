"""The config keys of BiReg, the recognizer and the spotter made of both."""

from dataclasses import asdict

from detectron2.config import CfgNode

from textdet2.pipeline.settings import Settings


def add_model_config(cfg: CfgNode) -> None:
    # Model files store only the keys that differ from these defaults, so changing a default
    # under MODEL needs a new file format, with a migration.
    model = cfg.MODEL
    # A shipped model's name or a .safetensors file, loaded as the model is built. Detectron2's
    # own MODEL.WEIGHTS takes checkpoints, and is loaded afterwards.
    model.FILE = ""
    # Take from MODEL.FILE what fits and train the rest. Per-character weights follow their
    # character into a new charset.
    model.PARTIAL_LOAD = False
    # "ascii", "alphanumeric", "latin", or a UTF-8 file of characters. Empty takes the charset
    # of MODEL.FILE, or else "ascii".
    model.CHARSET = ""

    model.TIMM = CfgNode()
    model.TIMM.NAME = "mobilenetv3_large_100.ra_in1k"
    # Download ImageNet weights, unless MODEL.FILE or MODEL.WEIGHTS is set.
    model.TIMM.PRETRAINED = False

    model.BIREG = CfgNode()
    model.BIREG.HEAD_CHANNELS = 48
    # Input pixels for each cell of the maps: 4 as in the paper, or 2 or 1 by sub-pixel prediction.
    model.BIREG.STRIDE = 2

    # The network that finds a word's boundary points, and which way it reads, in its box.
    model.RECTIFIER = CfgNode()
    model.RECTIFIER.ENABLED = True
    model.RECTIFIER.NUM_POINTS = 7  # K, on each of the two sides
    model.RECTIFIER.CHANNELS = [24, 48, 96, 128]
    model.RECTIFIER.HIDDEN = 256

    model.READER = CfgNode()
    model.READER.CHANNELS = [32, 64, 96, 192, 320]
    model.READER.DILATIONS = [1, 2, 4, 1]  # one residual block along the word for each
    model.READER.DROPOUT = 0.1

    # `Settings` explains these. The stride is no choice, but follows MODEL.BIREG.STRIDE.
    settings = {name.upper(): value for name, value in asdict(Settings()).items()}
    del settings["STRIDE"]
    cfg.INFERENCE = CfgNode(settings)
