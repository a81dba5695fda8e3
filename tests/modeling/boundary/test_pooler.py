import pytest
import torch
from detectron2.layers import ROIAlignRotated, ShapeSpec
from detectron2.structures import RotatedBoxes

from textdet2.errors import InputError
from textdet2.modeling.boundary.frames import boxes_to_frames, frame_corners
from textdet2.modeling.boundary.pooler import PointPooler

SHAPES = {f"p{level}": ShapeSpec(channels=2, stride=2**level) for level in range(2, 6)}


def corners(*boxes):
    return frame_corners(boxes_to_frames(RotatedBoxes(torch.tensor(boxes, dtype=torch.float32))))


def coordinate_maps(side=1024):
    """Two images whose features are their own x and y, the second with 1000 added."""
    maps = {}
    for name, shape in SHAPES.items():
        centres = (torch.arange(side // shape.stride) + 0.5) * shape.stride
        ramp = torch.stack(torch.meshgrid(centres, centres, indexing="xy"))
        maps[name] = torch.stack([ramp, ramp + 1000])
    return maps


@pytest.mark.parametrize("angle", [0, 25, -70, 180])
def test_four_corners_give_detectron2s_rotated_roi_align(angle):
    features, box = torch.randn(1, 2, 64, 64), [120.0, 130.0, 100.0, 30.0, angle]
    ours = PointPooler(SHAPES, ["p2"], (8, 32))({"p2": features}, corners(box))
    theirs = ROIAlignRotated((8, 32), 1 / 4, 1)(features, torch.tensor([[0, *box]]))
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)


@pytest.mark.parametrize("in_features", [list(SHAPES), ["p2"]])
def test_crops_keep_their_order_across_levels_and_images(in_features):
    boxes = [[500, 400 + i, 300, height, 10] for i, height in enumerate([250, 20, 120, 60, 22])]
    image_index = torch.tensor([1, 0, 0, 1, 1])
    crops = PointPooler(SHAPES, in_features, (8, 32))(
        coordinate_maps(), corners(*boxes), image_index
    )
    centres = torch.tensor(boxes)[:, :2] + 1000.0 * image_index[:, None]
    torch.testing.assert_close(crops.mean(dim=(2, 3)), centres)


def test_the_level_follows_the_height_and_not_the_area():
    points = corners([0, 0, 2200, 24, 0], [0, 0, 30, 24, 40], [0, 0, 70, 64, 0], [0, 0, 9, 900, 0])
    assert PointPooler(SHAPES, list(SHAPES), (8, 32)).levels(points).tolist() == [0, 0, 1, 3]


def test_no_regions_give_no_crops():
    crops = PointPooler(SHAPES, ["p2"], (8, 32))(coordinate_maps(64), torch.zeros(0, 14, 2))
    assert crops.shape == (0, 2, 8, 32)


def test_levels_with_a_gap_are_refused():
    with pytest.raises(InputError, match="must double"):
        PointPooler(SHAPES, ["p2", "p4"], (8, 32))
