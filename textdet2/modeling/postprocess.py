"""The one step from any model's words to Detectron2's `Instances`."""

from collections.abc import Sequence

import torch
from detectron2.structures import Instances

from textdet2.document import Word
from textdet2.structures import LazyMasks, ListField, Polygons, Texts


def words_to_instances(
    words: Sequence[Word], input_size: tuple[int, int], output_size: tuple[int, int], reads: bool
) -> Instances:
    """Scales words from the model's input to the (height, width) that the caller asked for.

    Every field is there even if no word is. The text fields are there if the model `reads`.
    """
    polygons = Polygons(word.polygon for word in words)
    polygons.scale(output_size[1] / input_size[1], output_size[0] / input_size[0])
    polygons.clip(output_size)
    instances = Instances(
        output_size,
        pred_boxes=polygons.get_bounding_boxes(),
        scores=torch.tensor([word.score for word in words], dtype=torch.float32),
        pred_classes=torch.zeros(len(words), dtype=torch.int64),
        pred_polygons=polygons,
        pred_masks=LazyMasks(polygons, output_size),
    )
    if reads:
        instances.pred_texts = Texts(word.text for word in words)
        instances.text_scores = torch.tensor(
            [word.text_score for word in words], dtype=torch.float32
        )
        instances.char_probs = ListField(word.char_probs for word in words)
    return instances
