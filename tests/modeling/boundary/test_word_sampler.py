from dataclasses import replace

import torch

from textdet2.modeling.boundary.word_sampler import WordSampler
from textdet2.text.charset import Charset

SAMPLER = WordSampler(max_length=4, jitter=0.0, predicted_share=1.0, point_gradient=0.25)
CHARSET = Charset.load("alphanumeric")


def test_unspellable_labels_are_skipped_and_counted(make_sample, curved_words, seeded_with_storage):
    texts = ["TOOLONG", "ok", "né", None, "fine", "A"]
    words = [replace(word, text=text) for word, text in zip(curved_words * 2, texts, strict=True)]
    images = [make_sample(words[:3])["instances"], make_sample(words[3:])["instances"]]
    points = SAMPLER.labelled(images)
    lesson = SAMPLER.lesson(images, points, CHARSET)

    rows = [texts.index(CHARSET.decode(label)) for label in lesson.labels]
    assert sorted(rows) == [1, 4, 5]
    assert lesson.image_index.tolist() == [row // 3 for row in rows]
    assert torch.equal(lesson.points, points[rows])
    assert seeded_with_storage.latest()["recognizer/skipped_labels"][0] == 2
    assert SAMPLER.lesson(images, points, CHARSET, most=1).image_index.tolist() == [0, 1]


def test_only_near_predictions_replace_labelled_points(make_sample, curved_words):
    words = make_sample(curved_words)["instances"]
    word_index = torch.tensor([2, 0])
    predicted = words.gt_points[word_index] + torch.tensor([1.0, 20.0])[:, None, None]
    points = SAMPLER.mixed([words], predicted.requires_grad_(), word_index)
    points.sum().backward()

    torch.testing.assert_close(points[:2], words.gt_points[:2])
    torch.testing.assert_close(points[2], predicted[0])
    assert predicted.grad.mean(dim=(1, 2)).tolist() == [0.25, 0]


def test_jitter_is_in_word_heights(make_sample, curved_words):
    images = [make_sample(curved_words)["instances"]] * 50
    noise = replace(SAMPLER, jitter=0.1).labelled(images) - SAMPLER.labelled(images)
    assert 0.07 < noise.std() / 18 < 0.1
