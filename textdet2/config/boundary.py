"""Config keys of the Boundary spotter, with the paper's values. See docs/boundary.md."""

from detectron2.config import CfgNode


def add_boundary_config(cfg: CfgNode) -> None:
    """Add MODEL.BOUNDARY. The RPN, box head and ROI sampling use Detectron2's own keys."""
    node = cfg.MODEL.BOUNDARY = CfgNode()
    node.NUM_POINTS = 7  # K, the boundary points on each side of a word.
    node.ORIENTED = True  # False keeps the boxes axis-aligned, as in the paper's Table 5.
    node.READ = True  # False leaves out the recognition branch.
    # The long side at test time, unless INFERENCE.SIZE gives a short side. With both at zero,
    # the scales follow from the image and its text.
    node.LONG_SIDE = 0
    # At test time every proposal above this objectness goes on, so dense pages get more of them.
    node.MIN_OBJECTNESS = 0.1

    box = node.BOX = CfgNode()
    box.CONTEXT = (1.0, 1.0)  # How much wider and higher than the proposal its crop is.
    box.LOSS_WEIGHT = 1.0

    _add_point_config(node)
    _add_recognizer_config(node)


def _add_point_config(node: CfgNode) -> None:
    points = node.POINTS = CfgNode()
    # Levels to crop from, fine to coarse. Words too high for the last get averaged copies of it.
    points.IN_FEATURES = ("p2", "p3", "p4", "p5")
    points.CROP_SIZE = (8, 32)  # Height and width.
    points.CONTEXT = (1.25, 1.5)  # How much wider and higher than the box its crop is.
    points.CONV_DIM = 256
    points.CONV_STRIDES = (1, 1, 1, 2)  # One 3x3 convolution for each.
    points.BOXES_PER_IMAGE = 128  # The most boxes trained on.
    points.SMOOTH_L1_BETA = 0.02
    points.LOSS_WEIGHT = 1.0


def _add_recognizer_config(node: CfgNode) -> None:
    recognizer = node.READER = CfgNode()
    recognizer.IN_FEATURES = ("p2", "p3", "p4", "p5")
    recognizer.CROP_SIZE = (8, 32)
    recognizer.CONV_DIMS = (256, 256, 256)  # Each stage of the encoder halves the height.
    recognizer.BLOCKS = 0  # Residual blocks added to each stage.
    recognizer.HIDDEN_DIM = 256
    recognizer.MAX_LENGTH = 32  # Longer labels are not trained on, and longer words are cut.
    recognizer.WORDS_PER_IMAGE = 16  # The most words of a photo trained on.
    recognizer.JITTER = 0.08  # Noise on labelled points in training, in word heights.
    # How often a word is trained on its predicted points, once they are near the labelled ones,
    # and the factor on the gradient that flows back into them.
    recognizer.PREDICTED_SHARE = 0.5
    recognizer.POINT_GRADIENT = 1.0
    recognizer.LOSS_WEIGHT = 1.0
    # Not in the paper: three aids that let the attention find the characters in a short run.
    recognizer.POSITIONS = False  # A learnt embedding of each column.
    recognizer.CTC_WEIGHT = 0.0  # A CTC loss on the encoder's output.
    recognizer.GUIDE_WEIGHT = 0.0  # A penalty on attention far from a character's even share.
