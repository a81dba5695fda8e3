import numpy as np
import pytest

from textdet2.ops.grouping import group_borders
from textdet2.runtimes.networks import Networks
from textdet2.stages.detect import BiRegDetector, Look, search
from textdet2.stages.settings import Settings


class InkDetector(Networks):
    """Takes dark pixels for kernels, so that every true answer is known."""

    batch_pixels = 2_000_000

    def __init__(self):
        self.sizes, self.calls = [], []

    def run(self, part, images):
        self.sizes += [images.shape[1:3]] * len(images)
        self.calls.append(len(images))
        maps = np.zeros((len(images), 6, images.shape[1] // 2, images.shape[2] // 2), np.float32)
        maps[:, :2] = np.where(images[:, None, ::2, ::2, 0] < 128, 9, -9)
        return (maps,)

    def group(self, images, rule):
        return group_borders(self.run("detector", images)[0], rule)


def scan(networks, settings, *look):
    return BiRegDetector(networks, settings)([Look(*look)])[0]


@pytest.mark.parametrize("size", [(50, 70), (1100, 1000), (40, 20_000), (2500, 1700)])
@pytest.mark.parametrize("scale", [1, 0.7])
def test_a_word_across_every_seam_comes_back_whole_and_in_place(size, scale):
    height, width = size
    image = np.full((height, width, 3), 255, np.uint8)
    image[12 : height - 10, 14 : width - 10] = 0
    detector = InkDetector()
    (word,) = scan(
        detector, Settings(outline="rectangle"), image, (4, 2, width, height), scale, 0.5
    )
    corners = [*word.polygon.min(0), *word.polygon.max(0)]
    assert corners == pytest.approx([14, 12, width - 10, height - 10], abs=3 / scale)  # 1.5 cells
    assert all(
        rows % 32 == columns % 32 == 0 and rows * columns <= 2**20
        for rows, columns in detector.sizes
    )


def test_flat_tiles_are_skipped():
    image = np.full((4000, 4000, 3), 255, np.uint8)
    image[100:120, 100:200] = 0
    detector = InkDetector()
    assert len(scan(detector, Settings(), image, (0, 0, 4000, 4000), 1, 0.5)) == 1
    assert len(detector.sizes) == 1


def test_images_of_one_size_share_a_call_and_so_do_tiles():
    images = [np.full((size, size, 3), 255, np.uint8) for size in (200, 300, 200, 200)]
    for i, image in enumerate(images):
        image[20 * i : 20 * i + 30, 50:150] = 0
    networks = InkDetector()
    found = search(BiRegDetector(networks, Settings()), images, [0.5] * 4, short_side=256)
    assert networks.calls == [4]
    assert [word.polygon[:, 1].min() for (word,) in found] == pytest.approx([0, 20, 40, 60], abs=3)

    noise = np.random.default_rng(0).integers(200, 256, (1600, 1600, 3), np.uint8)
    scan(networks := InkDetector(), Settings(), noise, (0, 0, 1600, 1600), 1, 0.5)
    assert networks.calls == [2, 2]
