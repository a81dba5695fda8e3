import numpy as np
import pytest
import shapely

from textdet2.ops.grouping import group_borders
from textdet2.stages.detect.outlines import trace_words
from textdet2.stages.settings import Settings

ANGLES = np.linspace(0.3, 2.8, 20)
ARC = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)
BANNER = shapely.Polygon(np.concatenate([45 * ARC, 30 * ARC[::-1]]) + np.array([50, 2]))
LINE = shapely.box(10, 60, 90, 68)


def perfect_maps(*words):
    """The maps of section 3.1, straight from shapely."""
    centres = np.dstack(np.mgrid[:80, :100][::-1]) + 0.5
    cells, maps = shapely.points(centres), np.full((80, 100, 6), -9.0)
    for word in words:
        kernel, region = (word.buffer(k * word.area / word.length) for k in (-0.64, 0.44))
        inside = shapely.contains(region, cells)
        steps = [
            shapely.get_coordinates(shapely.shortest_line(cells[inside], to))[1::2]
            - centres[inside]
            for to in (word.exterior, kernel)
        ]
        is_kernel = shapely.contains(kernel, cells[inside])
        maps[inside] = np.column_stack([np.full(inside.sum(), 9), 18 * is_kernel - 9, *steps])
    return maps.transpose(2, 0, 1)[None]


def trace(maps, min_score=0.5, **settings):
    settings = Settings(stride=1, **settings)
    labels, values = group_borders(maps, settings.grouping_rule)
    return trace_words(labels[0], values[0], settings, min_score)


@pytest.mark.parametrize("expression", ["bireg", "msr"])
@pytest.mark.parametrize("outline", ["closing", "alpha"])
def test_perfect_maps_give_back_the_words_clockwise(outline, expression):
    words = trace(perfect_maps(BANNER, LINE), outline=outline, expression=expression)
    for word, truth in zip(words, (BANNER, LINE), strict=True):
        found = shapely.Polygon(word.polygon)
        assert (found & truth).area / (found | truth).area > 0.85
        assert found.exterior.is_ccw  # with y down, that is clockwise on screen


def test_rectangle():
    (word,) = trace(perfect_maps(LINE), outline="rectangle")
    np.testing.assert_allclose(word.polygon, [[10, 60], [90, 60], [90, 68], [10, 68]], atol=0.01)


def test_weak_and_tiny_kernels_are_dropped():
    assert trace(perfect_maps(LINE), min_score=0.99999) == []
    assert trace(perfect_maps(LINE), min_cells=999) == []
    assert trace(perfect_maps()) == []


@pytest.mark.parametrize("outline", ["closing", "alpha", "rectangle"])
def test_noise_gives_polygons_with_area(outline):
    words = trace(np.random.default_rng(0).normal(0.5, 1, (1, 6, 60, 60)), outline=outline)
    assert len(words) > 20
    assert all(shapely.Polygon(word.polygon).area > 0 for word in words)
