import cv2
import numpy as np
import pytest

from textdet2 import get_config
from textdet2.data.catalog import register_pages
from textdet2.document import Page, Word

TINY = {
    "MODEL.DEVICE": "cpu",
    "MODEL.TIMM.NAME": "test_resnet",
    "MODEL.TIMM.PRETRAINED": False,
    "MODEL.FPN.OUT_CHANNELS": 16,
    "MODEL.BIREG.HEAD_CHANNELS": 16,
    "MODEL.RECTIFIER.CHANNELS": [4, 8, 8, 8],
    "MODEL.RECTIFIER.HIDDEN": 32,
    "MODEL.READER.CHANNELS": [8, 8, 16, 16, 48],
    "MODEL.READER.DILATIONS": [1],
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


@pytest.fixture(scope="session")
def drawn_pages(tmp_path_factory):
    """Two pictures of two words each, registered as "drawn"."""
    folder, pages = tmp_path_factory.mktemp("drawn"), []
    for i, texts in enumerate([("TEA", "147"), ("BUS", "hat")]):
        image, words = np.full((64, 96, 3), 235, np.uint8), []
        for text, (x, y) in zip(texts, [(6 + 25 * i, 24), (40 - 30 * i, 55)], strict=True):
            cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (20, 20, 90), 2)
            right = x + cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.7, 2)[0][0]
            polygon = [[x - 2, y - 18], [right, y - 18], [right, y + 3], [x - 2, y + 3]]
            words.append(Word(np.array(polygon, float), text))
        cv2.imwrite(str(folder / f"img_{i}.png"), image)
        pages.append(Page(str(folder / f"img_{i}.png"), 96, 64, words))
    register_pages("drawn", pages)
    return pages


@pytest.fixture
def tiny_config(drawn_pages, tmp_path):
    """Makes the config of a very small spotter that trains on "drawn", from some more keys."""

    def make(keys=(), folder="run"):
        keys = {**TINY, "OUTPUT_DIR": str(tmp_path / folder), **dict(keys)}
        overrides = [item for pair in keys.items() for item in pair]
        return get_config("Spotter/mobile_imagenet.yaml", overrides)

    return make
