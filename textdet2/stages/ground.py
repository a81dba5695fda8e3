"""Tells a page or a screen from a photo."""

import numpy as np

_SAMPLES = 96  # along the longer side
_PLAIN_STEP = 6  # grey levels between neighbouring samples
_MIN_PLAIN_SHARE = 0.7


def is_mostly_plain(image: np.ndarray) -> bool:
    """Whether most of an image is areas of one colour."""
    step = max(image.shape) // _SAMPLES + 1
    samples = image[::step, ::step, 1].astype(np.int16)
    steps = np.abs(np.diff(samples, axis=int(samples.shape[1] > samples.shape[0])))
    return steps.size > 0 and bool((steps <= _PLAIN_STEP).mean() >= _MIN_PLAIN_SHARE)
