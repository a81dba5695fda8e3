import pytest

from textdet2 import get_config

TINY = {
    "MODEL.DEVICE": "cpu",
    "MODEL.TIMM.NAME": "test_resnet",
    "MODEL.TIMM.PRETRAINED": False,
    "MODEL.FPN.OUT_CHANNELS": 16,
    "MODEL.BIREG.HEAD_CHANNELS": 16,
    "MODEL.RECTIFIER.CHANNELS": [4, 8, 8, 8],
    "MODEL.RECTIFIER.HIDDEN": 32,
    "MODEL.RECOGNIZER.CHANNELS": [8, 8, 16, 16, 48],
    "MODEL.RECOGNIZER.DILATIONS": [1],
    "DATASETS.TRAIN": ("drawn",),
    "DATASETS.WEIGHTS": (),
    "DATASETS.WORDS": (),
    "DATASETS.WORD_WEIGHTS": (),
    "DATASETS.VAL": (),
    "DATASETS.TEST": (),
    "DATALOADER.NUM_WORKERS": 0,
    "INPUT.AUG.SIZE": (64, 96),
    "INPUT.AUG.SHORT_SIDE": (56, 80),
    "INPUT.WORD.GROUPS": (0.5, 0.5),
    "INFERENCE.SIZE": 64,
    "SOLVER.IMS_PER_BATCH": 2,
    "SOLVER.WORDS_PER_BATCH": 4,
    "SOLVER.BOXES_PER_BATCH": 4,
    "SOLVER.MAX_ITER": 4,
    "SOLVER.WARMUP_ITERS": 2,
    "SOLVER.PRECISION": "float32",
    "SOLVER.LR_FACTORS": (),
    "SEED": 0,
}


@pytest.fixture
def tiny_config(drawn_pages, tmp_path):
    """Makes the config of a very small spotter that trains on "drawn", from some more keys."""

    def make(keys=(), folder="run"):
        keys = {**TINY, "OUTPUT_DIR": str(tmp_path / folder), **dict(keys)}
        overrides = [item for pair in keys.items() for item in pair]
        return get_config("Spotter/mobile_imagenet.yaml", overrides)

    return make
