"""Which words the recognizer trains on, and through which points it sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
import torch.nn.functional as F
from detectron2.structures import Instances
from detectron2.utils.events import get_event_storage
from torch import Tensor

from textdet2.modeling.boundary.pooler import word_heights
from textdet2.text.charset import Charset

_NEAR = 0.2  # mean error, in word heights, below which predicted points still frame the word


class Lesson(NamedTuple):
    """N words to read."""

    points: Tensor  # (N, 2K, 2)
    image_index: Tensor  # (N,)
    labels: list[list[int]]


@dataclass(frozen=True)
class WordSampler:
    """The fields are keys of MODEL.BOUNDARY.READER.

    A word is seen through its labelled points, with noise, until the detector finds it well.
    From then on it is often seen through predicted points, so that reading refines them.
    """

    max_length: int
    jitter: float
    predicted_share: float
    point_gradient: float

    def labelled(self, images: Sequence[Instances]) -> Tensor:
        """The labelled points of all words, each side bent smoothly at random."""
        points = torch.cat([words.gt_points for words in images])
        count, k = len(points), points.shape[1] // 2
        knots = torch.randn(count, 4, 3, device=points.device)
        noise = F.interpolate(knots, k, mode="linear", align_corners=True)
        noise = noise.view(count, 2, 2 * k).transpose(1, 2)
        return points + self.jitter * word_heights(points)[:, None, None] * noise

    def mixed(self, images: Sequence[Instances], predicted: Tensor, word_index: Tensor) -> Tensor:
        """As `labelled`, with some words replaced by one of their good predictions."""
        goals = torch.cat([words.gt_points for words in images])[word_index]
        near = (predicted.detach() - goals).norm(dim=2).mean(dim=1) < _NEAR * word_heights(goals)
        points = self.labelled(images)
        wanted = torch.rand(len(points), device=points.device) < self.predicted_share
        words = torch.where(near & wanted[word_index], word_index, -1).tolist()
        row_of_word = {word: row for row, word in enumerate(words) if word >= 0}
        chosen = predicted[list(row_of_word.values())]
        points[list(row_of_word)] = chosen.detach().lerp(chosen, self.point_gradient)
        return points

    def lesson(
        self, images: Sequence[Instances], points: Tensor, charset: Charset, most: int | None = None
    ) -> Lesson:
        """Keep, of each image's words, at most `most` whose text the recognizer can spell."""
        rows, image_index, labels, first_word, skipped = [], [], [], 0, 0
        for i, words in enumerate(images):
            texts = list(words.gt_texts)
            order = [j for j in torch.randperm(len(texts)).tolist() if texts[j]]
            encoded = [(j, charset.encode(texts[j])) for j in order]
            usable = [(j, label) for j, label in encoded if label and len(label) <= self.max_length]
            for j, label in usable[:most]:
                rows.append(first_word + j)
                image_index.append(i)
                labels.append(label)
            first_word += len(texts)
            skipped += len(encoded) - len(usable)
        if skipped:
            get_event_storage().put_scalar("recognizer/skipped_labels", skipped)
        return Lesson(points[rows], points.new_tensor(image_index, dtype=torch.long), labels)
