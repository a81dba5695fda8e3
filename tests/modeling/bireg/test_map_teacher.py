import numpy as np
import pytest
import torch

from textdet2 import get_config
from textdet2.data.batches import build_batch_makers
from textdet2.modeling.bireg.teacher import MapTeacher
from textdet2.modeling.weights import load_model
from textdet2.text.charset import Charset

DETECTOR = ["MODEL.META_ARCHITECTURE", "BiReg"]


@pytest.mark.parametrize("is_rehearsed", [True, False])
def test_it_holds_a_student_to_its_maps_of_rehearsed_images(print_text, is_rehearsed):
    images = torch.tensor(np.array(print_text("Exit").resize((160, 96)))).permute(2, 0, 1)[None]
    stack = {"images": images, "images_rehearsed": torch.tensor([is_rehearsed])}
    maps = load_model(get_config("spotter-mobile", DETECTOR)).predict_maps(images).detach()
    teacher = MapTeacher("spotter-mobile", 1.0)
    assert teacher(maps, stack) == pytest.approx(0, abs=1e-4)
    assert bool(teacher(maps.roll(8, 2), stack) > 0.5) == is_rehearsed


@pytest.mark.parametrize("taught", [["drawn"], []])
def test_the_teachers_datasets_are_marked(drawn_pages, taught):
    keys = ["DATASETS.TRAIN", ["drawn"], "LOSS.TEACHER.DATASETS", taught]
    sizes = ["SOLVER.IMS_PER_BATCH", 2, "INPUT.AUG.SIZE", (64, 64)]
    (make,) = build_batch_makers(
        get_config("spotter-mobile", DETECTOR + keys + sizes), Charset("A")
    )
    (stack,) = make(np.random.default_rng(0))
    assert stack["images_rehearsed"].tolist() == [bool(taught)] * 2
