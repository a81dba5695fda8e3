import pickle
import re

import numpy as np
import pytest
import shapely
from PIL import Image

from textdet2.errors import InputError
from textdet2.geometry.points import points_to_polygon, word_size
from textdet2.geometry.sides import split_sides
from textdet2.synth import KINDS, Synthesizer
from textdet2.synth.corpus import Corpus
from textdet2.synth.fonts import FontCache
from textdet2.synth.rng import Rng
from textdet2.synth.text_sampler import TextSampler
from textdet2.text.charset import Charset


@pytest.fixture(scope="module")
def synthesizer(fonts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("backgrounds")
    Image.radial_gradient("L").save(folder / "grey.png")
    Image.new("RGBA", (1, 3), "red").save(folder / "tiny.png")
    return Synthesizer(fonts, backgrounds=[folder])


def samples(synthesizer, kind, count, size=(192, 256)):
    rng = np.random.default_rng(0)
    return [synthesizer.sample(kind, rng, size) for _ in range(count)]


@pytest.mark.parametrize(("kind", "count"), [("scene", 60), ("document", 25), ("word", 600)])
def test_labels_are_valid_ordered_and_inside(synthesizer, kind, count):
    legible = 0
    for image, words in samples(synthesizer, kind, count):
        assert image.dtype == np.uint8
        assert len(words) == 1 if kind == "word" else image.shape == (192, 256, 3)
        for word in words:
            assert word.polygon.shape == (14, 2)
            assert (word.polygon >= 0).all() and (word.polygon <= image.shape[1::-1]).all()
            assert word.ignore == (word.text is None)
            if not word.ignore:
                assert shapely.Polygon(word.polygon).is_valid
                assert split_sides(word.polygon)[1]
                legible += 1
    assert legible >= count


@pytest.mark.parametrize("kind", ["scene", "document"])
def test_words_do_not_cover_each_other(synthesizer, kind):
    for _, words in samples(synthesizer, kind, 25):
        shapes = [shapely.Polygon(word.polygon) for word in words if not word.ignore]
        assert shapely.union_all(shapes).area >= 0.95 * shapely.area(shapes).sum()


@pytest.mark.parametrize("kind", KINDS)
def test_a_sample_depends_on_the_seed_alone(synthesizer, kind):
    first = samples(synthesizer, kind, 8)
    again = samples(pickle.loads(pickle.dumps(synthesizer)), kind, 8)
    for (image, words), (same_image, same_words) in zip(first, again, strict=True):
        np.testing.assert_array_equal(image, same_image)
        assert [word.to_dict() for word in words] == [word.to_dict() for word in same_words]
    assert len({image.tobytes() for image, _ in first}) == 8


@pytest.mark.parametrize("kind", KINDS)
def test_a_charset_alone_is_enough(fonts, kind):
    cyrillic = "".join(map(chr, range(0x410, 0x450)))
    drawn = samples(Synthesizer(fonts, charset=cyrillic), kind, 30)
    used = {c for _, words in drawn for word in words for c in word.text or ""}
    assert used <= set(cyrillic)
    assert len(used) > 30


def test_no_arguments_are_needed():
    _, (word,) = Synthesizer().sample("word", np.random.default_rng(0))
    assert word.text


def test_height_and_count_follow_the_settings(fonts):
    synthesizer = Synthesizer(fonts, word_height=(12, 16), word_count=(9, 10))
    drawn = [words for _, words in samples(synthesizer, "scene", 10, (640, 640))]
    assert {len(words) for words in drawn} <= {9, 10}
    polygons = np.array([word.polygon for words in drawn for word in words])
    assert 14 < np.median(word_size(points_to_polygon(polygons))[1]) < 22


@pytest.mark.parametrize("kind", ["scene", "document"])
@pytest.mark.parametrize("size", [(32, 32), (32, 700), (700, 32)])
def test_extreme_shapes(synthesizer, kind, size):
    assert all(image.shape == (*size, 3) for image, _ in samples(synthesizer, kind, 15, size))


def test_bad_requests_are_refused(synthesizer, tmp_path):
    with pytest.raises(InputError, match="unknown kind"):
        samples(synthesizer, "poster", 1)
    with pytest.raises(InputError, match="side must lie between"):
        samples(synthesizer, "scene", 1, (100_000, 640))
    with pytest.raises(InputError, match="the lesser first"):
        Synthesizer(word_height=(40, 10))
    with pytest.raises(InputError, match="no background images"):
        Synthesizer(backgrounds=[tmp_path])


@pytest.mark.parametrize("kind", ["line", "sign"])
def test_lines_have_their_words_in_order_and_inside(synthesizer, kind):
    drawn = samples(synthesizer, kind, 200)
    assert {1, 2, 3} <= {len(words) for _, words in drawn}
    for image, words in drawn:
        points = np.stack([word.polygon for word in words])
        assert (points >= 0).all() and (points <= image.shape[1::-1]).all()
        assert (np.diff(points[:, 0], axis=0) * (points[:-1, 6] - points[:-1, 0])).sum(1).min(
            initial=1
        ) > 0


def test_a_plate_is_groups_of_capitals_and_digits(fonts):
    cache = FontCache(fonts)
    sampler = TextSampler(cache, Corpus([], Charset.load("ascii").characters, cache.drawable))
    plates = {" ".join(sampler.for_plate(Rng(seed))[1]) for seed in range(50)}
    assert len(plates) == 50
    assert all(re.fullmatch("[A-Z0-9]+([ -]?[A-Z0-9]+){1,2}", plate) for plate in plates)
