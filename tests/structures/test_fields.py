import numpy as np
import pytest
import torch
from detectron2.structures import Instances

from textdet2.structures import LazyMasks, Polygons, Texts

SQUARE = np.array([[0, 0], [4, 0], [4, 4], [0, 4]], np.float32)


def make(count):
    polygons = Polygons(SQUARE + 5 * i for i in range(count))
    texts = Texts("ab"[:count])
    return Instances((10, 12), texts=texts, polygons=polygons, masks=LazyMasks(polygons, (10, 12)))


@pytest.mark.parametrize("count", [0, 1, 2])
def test_fields_index_like_tensors(count):
    instances = make(count).to("cpu")
    for index in (
        slice(1, None),
        torch.arange(count) == 0,
        torch.arange(count).flip(0),
        torch.arange(count)[:1],
    ):
        chosen, expected = instances[index], torch.arange(count)[index].tolist()
        assert list(chosen.texts) == ["ab"[i] for i in expected]
        assert chosen.polygons.get_bounding_boxes().tensor[:, 0].tolist() == [
            5 * i for i in expected
        ]
        assert chosen.masks.tensor.shape == (len(expected), 10, 12)


def test_cat_and_integers():
    instances = Instances.cat([make(2), make(0), make(1)])
    assert instances.texts.tolist() == ["a", "b", "a"]
    assert instances[1].texts[0] == "b"
    assert instances.masks[1].sum() == 16
    assert instances.masks.any(dim=0).sum() == 32


def test_scale_and_clip_leave_the_source_alone():
    polygons = Polygons([SQUARE])
    polygons.scale(2, 3)
    polygons.clip((10, 20))
    assert polygons[0].max(0).tolist() == [8, 10]
    assert SQUARE.max() == 4
