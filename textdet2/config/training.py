"""Config keys for data loading, augmentation and optimisation. See docs/training.md."""

from detectron2.config import CfgNode


def add_training_config(cfg: CfgNode) -> None:
    """Add the keys that only training reads."""
    _add_data_config(cfg)
    _add_augmentation_config(cfg)
    _add_word_config(cfg)
    _add_loss_config(cfg)
    _add_solver_config(cfg)


def _add_data_config(cfg: CfgNode) -> None:
    # The share of samples drawn from each of DATASETS.TRAIN. Empty: in proportion to their sizes.
    cfg.DATASETS.WEIGHTS = ()
    # Where word crops come from, and their shares. Empty: DATASETS.TRAIN and DATASETS.WEIGHTS.
    cfg.DATASETS.WORDS = ()
    cfg.DATASETS.WORD_WEIGHTS = ()

    # Scored during training, to choose model_best. Empty: DATASETS.TEST, which --eval-only scores.
    cfg.DATASETS.VAL = ()

    # The datasets synthetic_scene, _document, _word, _line and _sign are drawn on the fly.
    synth = cfg.DATASETS.SYNTH = CfgNode()
    synth.FONTS = ()
    synth.WORDS = ()
    synth.TEXTS = ()
    synth.BACKGROUNDS = ()
    synth.SIZE = (640, 640)
    synth.WORD_HEIGHT = (8, 80)  # Of capitals in scenes, in pixels.
    synth.WORD_COUNT = (4, 30)
    synth.CURVED = 0.3
    synth.BLANKS = 0.0  # The share of lines and signs that show no text.
    # How often a picture is used on average, with new augmentation each time.
    synth.REUSE = 1

    # Memory that each loader process may spend on decoded words.
    cfg.DATALOADER.CACHE_MB = 1024
    # How often a batch may be used while the loader is behind, as it is on a fast GPU.
    cfg.DATALOADER.MAX_USES = 1
    cfg.DATALOADER.KEPT_BATCHES = 48  # The latest, which are held in memory for that.


def _add_augmentation_config(cfg: CfgNode) -> None:
    aug = cfg.INPUT.AUG = CfgNode()
    aug.SIZE = (640, 640)  # Height and width of a training image.
    # What sets the scale. "image": the short side is drawn from SHORT_SIDE. "text": the height of
    # one word is drawn from TEXT_HEIGHT. "patch": a patch with sides from PATCH_SIDE that cuts no
    # word is stretched to SIZE. "fit": the whole image is fitted into SIZE.
    aug.SCALE_BY = "image"
    aug.SHORT_SIDE = (400, 1280)
    aug.TEXT_HEIGHT = (16, 48)
    aug.PATCH_SIDE = (210, 1100)
    aug.ON_TEXT_PROB = 0.8  # How often the crop is placed on a word and not anywhere.
    aug.CANDIDATES = 1  # Of this many crops, the one with the most whole words is taken.
    aug.ASPECT = 1.2  # The largest stretch of one axis against the other.
    aug.SHEAR = 0.1
    aug.ROTATION = 20.0  # Degrees either way.
    aug.ROTATION_PROB = 0.5
    aug.TURN_PROB = 0.0  # A quarter turn either way.
    aug.FLIP_PROB = 0.0  # Mirrored words lose their transcription and reading direction.
    aug.COLOR = 0.4  # Strength of brightness, contrast, saturation and tint changes.
    aug.DEGRADE_PROB = 0.15  # Each of blur, low resolution and noise.
    aug.MIN_VISIBLE = 0.5  # A word with less of its area in the crop becomes don't-care.
    aug.MIN_TEXT_HEIGHT = 4.0  # So does a word lower than this, in pixels.


def _add_word_config(cfg: CfgNode) -> None:
    word = cfg.INPUT.WORD = CfgNode()
    # The recognizer's batch is cut into these shares, from short texts to long. Each has about the
    # width at which its texts would be read, times a factor from STRETCH.
    word.GROUPS = (0.3, 0.3, 0.3, 0.1)
    word.STRETCH = (0.85, 1.3)
    word.JITTER = 0.08  # Noise on a word's points or box, in word heights.
    # More noise, on where a word starts and ends: for the recognizer, and for the rectifier.
    word.END_JITTER = (0.0, 0.0)
    word.INVERT_PROB = 0.2  # Light for dark.


def _add_loss_config(cfg: CfgNode) -> None:
    cfg.LOSS = CfgNode()
    # The paper's values. `BiRegTargets` explains SHRINK and EXPAND, and `BiRegLoss` the rest.
    bireg = cfg.LOSS.BIREG = CfgNode()
    bireg.NAME = "BiRegLoss"
    bireg.SHRINK = 0.6
    bireg.EXPAND = 1.2
    bireg.KERNEL_WEIGHT = 0.5
    bireg.OFFSET_WEIGHT = 0.1
    bireg.ORIENTATION_WEIGHT = 0.1
    bireg.BCE_WEIGHT = 0.0
    bireg.OHEM_RATIO = 3.0
    bireg.BATCH_OHEM = False
    bireg.REFERENCE_SIZE = 0.0

    # A model that holds this one to what it knew, on the crops and images of these datasets.
    teacher = cfg.LOSS.TEACHER = CfgNode()
    teacher.FILE = ""
    teacher.DATASETS = ()
    teacher.WEIGHT = 1.0  # on the recognizer
    teacher.MAP_WEIGHT = 0.0  # on BiReg's maps


def _add_solver_config(cfg: CfgNode) -> None:
    solver = cfg.SOLVER
    # Beside IMS_PER_BATCH for the detector: crops for the recognizer, and boxes for the rectifier.
    # A part whose batch is 0 stays as it is.
    solver.WORDS_PER_BATCH = 0
    solver.BOXES_PER_BATCH = 0
    solver.OPTIMIZER = "AdamW"  # "AdamW", "Adam", "SGD" or "Muon".
    solver.BETAS = (0.9, 0.999)
    # LR_SCHEDULER_NAME is "WarmupMultiStepLR", "WarmupCosineLR" or "WarmupPolyLR". The last two
    # hold BASE_LR for the share HOLD of the run, then fall to END_FACTOR times it.
    solver.POLY_LR_POWER = 0.9
    solver.HOLD = 0.0
    solver.END_FACTOR = 0.0
    # Above 0, the run lasts this long by the clock; MAX_ITER then only places STEPS within it.
    solver.MAX_MINUTES = 0.0
    solver.MAX_GRAD_NORM = 0.0  # The norm of all gradients together is clipped to this; 0 is off.
    solver.EMA_DECAY = 0.999  # The averaged weights are those evaluated and saved; 0 is off.
    # "bfloat16", "float32", or "auto": bfloat16 where the processor has instructions for it.
    solver.PRECISION = "auto"
    # The next three name parts of the model by the start of their parameters' names.
    solver.LR_FACTORS = ()  # (prefix, factor) pairs; the longest prefix that matches applies.
    solver.FREEZE = ()  # Neither weights nor normalisation statistics change.
    solver.FREEZE_NORM = ()  # Weights train, but batch norm keeps its statistics.
    solver.FREEZE_NORM_AFTER = 0.0  # The share of the run that comes before that.
    solver.COMPILE = ()  # Submodules to pass through torch.compile, such as "backbone".
    solver.LOG_PERIOD = 20

    # The figure that selects model_best, as the end of a result's name. Where several results
    # match, as with several datasets, their mean counts.
    cfg.TEST.BEST_METRIC = "hmean"
