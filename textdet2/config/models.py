"""The config keys of BiReg, the recognizer and the spotter made of both."""

from dataclasses import asdict

from detectron2.config import CfgNode

from textdet2.stages.settings import MODEL_SETTINGS, Settings


def add_model_config(cfg: CfgNode) -> None:
    model = cfg.MODEL
    # A shipped model's name or a .safetensors file, loaded as the model is built. Detectron2's
    # own MODEL.WEIGHTS also takes checkpoints, and is loaded afterwards. Both bring their settings.
    model.FILE = ""
    # Which of the two this config has taken its settings from. It is filled in for you.
    model.SETTINGS_FROM = ""
    # Take from MODEL.FILE what fits and train the rest. Per-character weights follow their
    # character into a new charset.
    model.PARTIAL_LOAD = False
    # The starts of the names of tensors that are trained anew, whatever MODEL.FILE holds.
    model.FRESH = ()
    # "ascii", "alphanumeric", "latin", "latin-extended", or a UTF-8 file of characters. Empty
    # takes the charset of the weights, or else "ascii".
    model.CHARSET = ""
    # How a model that is a model file, unchanged, predicts on the CPU: as `Reader` does with the
    # runtime "auto", "openvino-fp32" or "torch". Any other model predicts in torch.
    model.RUNTIME = "auto"

    model.TIMM = CfgNode()
    model.TIMM.NAME = "mobilenetv3_large_100.ra_in1k"
    # Download ImageNet weights, unless MODEL.FILE or MODEL.WEIGHTS is set.
    model.TIMM.PRETRAINED = False

    model.BIREG = CfgNode()
    model.BIREG.NAME = "BiRegHead"
    model.BIREG.HEAD_CHANNELS = 48
    # Input pixels for each cell of the maps: 4 as in the paper, or 2 or 1 by sub-pixel prediction.
    model.BIREG.STRIDE = 2

    # The network that finds a word's boundary points, and which way it reads, in its box.
    model.RECTIFIER = CfgNode()
    model.RECTIFIER.NAME = "ConvRectifier"
    model.RECTIFIER.ENABLED = True
    model.RECTIFIER.NUM_POINTS = 7  # K, on each of the two sides
    model.RECTIFIER.CHANNELS = [24, 48, 96, 128]
    model.RECTIFIER.HIDDEN = 256

    model.RECOGNIZER = CfgNode()
    model.RECOGNIZER.NAME = "CTCRecognizer"
    model.RECOGNIZER.CHANNELS = [32, 64, 96, 192, 320]
    model.RECOGNIZER.DILATIONS = [1, 2, 4, 1]  # one residual block along the word for each
    model.RECOGNIZER.DROPOUT = 0.1

    # `Settings` explains these.
    settings, derived = asdict(Settings()), MODEL_SETTINGS.values()
    cfg.INFERENCE = CfgNode({k.upper(): v for k, v in settings.items() if k not in derived})
