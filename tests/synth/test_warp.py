import cv2
import numpy as np
import pytest

from textdet2.synth.face import Face
from textdet2.synth.rng import Rng
from textdet2.synth.typeset import Typesetter, stack
from textdet2.synth.warp import Warp, random_bend, random_view


@pytest.mark.parametrize("size", [9, 20, 70])
def test_boxes_hug_the_ink(fonts, size):
    pen = Typesetter(Face(fonts[1]), tracking=0.1)
    lines = [pen.line(Rng(0), words, size) for words in (["Égypte", "42"], ["now"])]
    block = stack(lines, size / 2, 0.5)
    assert block.texts == ["Égypte", "42", "now"]
    unclaimed = block.ink > 100
    for box in block.boxes:
        left, top = np.maximum(box[:2] - 1, 0).astype(int)
        window = unclaimed[top : int(box[3]) + 2, left : int(box[2]) + 2]
        x, y, width, height = cv2.boundingRect(window.astype(np.uint8))
        inked = np.array([x, y, x + width, y + height]) + [left, top] * 2
        np.testing.assert_allclose(inked, box, atol=1.5 + size / 50)
        window[:] = False
    assert not unclaimed.any()


@pytest.mark.parametrize("seed", range(40))
def test_rendered_ink_lands_on_its_polygon(seed):
    rng, flat = Rng(seed), np.zeros((50, 240), np.uint8)
    flat[10:40, 20:220] = 255
    bend = random_bend(rng, flat.shape, 30) if seed % 4 else None
    warp = Warp(flat.shape, random_view(rng, flat.shape, rng.uniform(-180, 180), 1), bend)
    corner = np.array([-250.3, -249.6])
    ink = warp.render(flat, corner, (500, 500))
    # Seven points a side cut the corners of a tight bend, so outline the box in strips.
    strips = warp.rings(np.array([[x, 10, x + 20, 40] for x in range(20, 220, 20)], float)) - corner
    expected = np.zeros((2000, 2000), np.uint8)
    for strip in strips:
        cv2.fillPoly(expected, [np.round(4 * strip - 0.5).astype(np.int32)], 255)
    expected = cv2.resize(expected, ink.shape, interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(ink, expected).sum() < 0.03 * expected.sum()
    assert cv2.absdiff(ink, expected).max() < 160
