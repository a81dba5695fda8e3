import pytest

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.metrics import pair_pages


def pair(truths, predictions, **options):
    pairs = pair_pages(list(map(Page, truths)), list(map(Page, predictions)), **options)
    return [prediction and prediction.image for _, prediction in pairs]


@pytest.mark.parametrize(
    "name", ["res_img1.txt", "poly_gt_img1.mat", "x\\IMG1.JPG", "img1.jpg.txt"]
)
def test_decorations_do_not_count(name):
    assert pair(["img10", "photos/img1.jpg"], [name]) == [None, name]


def test_folders_and_suffixes_tell_namesakes_apart():
    predictions = ["/data/b/1.jpg", "/data/a/1.png", "/data/a/1.jpg"]
    assert pair(["a/1.jpg", "a/1.png", "b/1.jpg"], predictions) == predictions[::-1]


def test_pages_of_one_file_pair_by_number():
    pages = [Page("a.tif", page=number) for number in (1, 2)]
    assert pair_pages(pages, pages[::-1]) == [(page, page) for page in pages]


@pytest.mark.parametrize(
    ("truths", "predictions", "message"),
    [
        (["a/1.jpg", "b/1.jpg"], ["1"], "fits both"),
        (["1"], ["a/1.jpg", "b/1.jpg"], "two predictions"),
        (["1", "1"], [], "twice"),
        (["1"], ["1", "2"], "1 of 2 predicted images have no labels"),
    ],
)
def test_ambiguity_is_refused(truths, predictions, message):
    with pytest.raises(InputError, match=message):
        pair(truths, predictions)


def test_extra_predictions_may_be_allowed_if_some_pair():
    assert pair(["1"], ["1", "2"], allow_extra=True) == ["1"]
    with pytest.raises(InputError, match="no labels"):
        pair(["1"], ["2"], allow_extra=True)
