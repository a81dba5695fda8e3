import cv2
import numpy as np
import pytest
import torch
from detectron2.modeling import build_model
from detectron2.utils.events import EventStorage

from textdet2 import get_config
from textdet2.data.annotations import prepare_annotations
from textdet2.data.augmentation import ViewSampler
from textdet2.data.mapper import TextMapper
from textdet2.data.scenes import Scene
from textdet2.document import Word
from textdet2.geometry.points import points_to_polygon

SIDE = 128

SMALL = {
    "MODEL.FILE": "",
    "MODEL.DEVICE": "cpu",
    "MODEL.TIMM.NAME": "test_resnet",
    "MODEL.TIMM.PRETRAINED": False,
    "MODEL.FPN.OUT_CHANNELS": 16,
    "MODEL.RPN.PRE_NMS_TOPK_TRAIN": 32,
    "MODEL.RPN.PRE_NMS_TOPK_TEST": 64,
    "MODEL.ROI_HEADS.BATCH_SIZE_PER_IMAGE": 48,
    "MODEL.ROI_BOX_HEAD.FC_DIM": 32,
    "MODEL.BOUNDARY.POINTS.CONV_DIM": 16,
    "MODEL.BOUNDARY.POINTS.CROP_SIZE": (8, 8),
    "MODEL.BOUNDARY.READER.CONV_DIMS": (16, 16, 32),
    "MODEL.BOUNDARY.READER.CROP_SIZE": (8, 12),
    "MODEL.BOUNDARY.READER.HIDDEN_DIM": 32,
    "INFERENCE.SIZE": SIDE,
}


@pytest.fixture(autouse=True)
def seeded_with_storage():
    torch.manual_seed(0)
    with EventStorage() as storage:
        yield storage


@pytest.fixture
def small_config():
    """A packaged config with narrow networks. Keyword `a__b` sets the key A.B."""

    def make(name="r50_pretrain.yaml", **keys):
        merged = SMALL | {key.replace("__", ".").upper(): value for key, value in keys.items()}
        return get_config(f"Boundary/{name}", [part for item in merged.items() for part in item])

    return make


@pytest.fixture
def small_model(small_config):
    return lambda *args, **keys: build_model(small_config(*args, **keys))


@pytest.fixture
def curved_words():
    """An arch, a bowl and a steep arc."""
    return [
        _arc("ARCH", (44, 62), 42, -140, -40),
        _arc("BOWL", (44, 62), 42, 140, 40),
        _arc("UP7", (52, 72), 58, -35, 20),
    ]


@pytest.fixture
def make_sample():
    """Paints words on a white page and maps it, unchanged, to a training sample."""

    def make(words, k=7):
        image = np.full((SIDE, SIDE, 3), 255, np.uint8)
        for word in words:
            _paint(image, word)
        scene = Scene((SIDE, SIDE), prepare_annotations(words, (SIDE, SIDE), k), lambda _: image)
        return TextMapper(ViewSampler((SIDE, SIDE), "fit"))(scene, np.random.default_rng(0))

    return make


def _arc(text, centre, radius, start, stop):
    angles = np.radians(np.linspace(start, stop, 7))
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    rise = 9 * np.sign(stop - start)
    points = centre + np.concatenate([rays * (radius + rise), rays * (radius - rise)])
    return Word(points_to_polygon(points), text)


def _paint(image, word):
    top, bottom = np.split(points_to_polygon(word.polygon), 2)
    line, text = (top + bottom) / 2, word.text or "???"
    for i, letter in enumerate(text):
        place = (i + 0.5) / len(text) * (len(line) - 1)
        x, y = (int(np.interp(place, range(len(line)), axis)) for axis in line.T)
        cv2.putText(image, letter, (x - 6, y + 6), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 2)
