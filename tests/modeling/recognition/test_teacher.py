import numpy as np
import pytest
import torch

from textdet2 import get_config
from textdet2.modeling.recognition.teacher import Teacher
from textdet2.modeling.weights import load_model


@pytest.fixture(scope="module")
def student():
    return load_model(get_config("spotter-mobile", ["MODEL.META_ARCHITECTURE", "TextRecognizer"]))


@pytest.mark.parametrize(
    ("label", "is_rehearsed", "is_held"),
    [
        ("Harbour", True, True),
        ("HARBOUR,", True, True),
        ("Harbour", False, False),
        ("Habit", True, False),
    ],
)
def test_it_holds_a_student_to_the_rehearsed_crops_that_it_reads_rightly(
    student, print_text, label, is_rehearsed, is_held
):
    crop = torch.tensor(np.array(print_text("Harbour", margin=0.1).resize((128, 32))))
    stack = {
        "word_crops": [crop.permute(2, 0, 1)[None]],
        "word_classes": torch.tensor(student.charset.encode(label)),
        "word_lengths": torch.tensor([len(label)]),
        "word_rehearsed": torch.tensor([is_rehearsed]),
    }
    teacher = Teacher("spotter-mobile", 1.0, student.charset)
    logits = student.recognizer(stack["word_crops"][0]).detach()
    assert teacher([logits], stack) == pytest.approx(0, abs=1e-4)
    assert bool(teacher([logits.roll(1, 2)], stack) > 1) == is_held
