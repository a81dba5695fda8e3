"""From placed polygons to labels."""

from collections.abc import Sequence

import numpy as np

from textdet2.document import Word

_MIN_HEIGHT = 5  # pixels; a lower word cannot be read


def label(rings: np.ndarray, texts: Sequence[str], shape: tuple[int, ...]) -> list[Word]:
    """The words that show in a picture.

    Those cut by its edge, too small to read, or a lone mark such as a dot, are don't-care.
    """
    size = np.array(shape[1::-1])
    inside = rings.clip(0, size).astype(np.float32)
    heights = np.linalg.norm(rings[:, 0] - rings[:, -1], axis=1)
    is_cut = np.abs(rings - inside).max(axis=(1, 2), initial=0) > 0.15 * heights
    shows = np.any(((rings > 0) & (rings < size)).all(axis=2), axis=1)
    words = []
    for i in np.flatnonzero(shows).tolist():
        is_mark = len(texts[i]) == 1 and texts[i] in ".,:;'\"`_|^°·"
        ignore = bool(is_cut[i] or heights[i] < _MIN_HEIGHT or is_mark)
        words.append(Word(inside[i], None if ignore else texts[i], ignore=ignore))
    return words
