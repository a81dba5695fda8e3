"""Finds each word's boundary points, and which way it reads, from its rotated box."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textdet2.geometry.boxes import min_area_box, whole_image
from textdet2.geometry.crops import crop_box
from textdet2.geometry.points import NUM_TURNS, decode_points, default_points, height_share, unit
from textdet2.pipeline.ctc import softmax
from textdet2.pipeline.networks import Networks

_BATCH = 16
_REFITS = 2
_LONG = 3.0  # the aspect from which a box may hold a line
_LETTER = 1.3  # a word higher than this share of its length may be one letter
_PRIOR = 2.0  # the logit that a word gains by reading along the page, and loses against it
_CLEAR_ASPECT = 8.0
_UPRIGHT_VOTES = 1.5  # it takes two words to turn a page
_RIGHT = np.array([1.0, 0.0])


class Shapes(NamedTuple):
    """For N words, the boundary points of each way of reading, likeliest first."""

    points: np.ndarray  # (N, ways, 2K, 2)
    logits: np.ndarray  # (N, ways), zero for the likeliest


def rectify(
    networks: Networks, images: Sequence[np.ndarray], frames: np.ndarray, same_page: bool
) -> Shapes:
    """Shapes the word in each of (N, 3, 2) frames; `images` has each word's image.

    Words of the `same_page` vote on which way it lies. Otherwise each is expected to be upright.
    """
    offsets, logits = _predict(networks, images, frames)
    axes = unit(frames[:, 1:])
    # The rectifier sees a long word squeezed, and is then surer of its turn than it should be.
    length, height = np.linalg.norm(frames[:, 1:], axis=2).T
    logits = logits * np.minimum(_CLEAR_ASPECT * height / length, 1)[:, None] ** 2
    directions = np.concatenate([axes, -axes], axis=1)
    along = _page_direction(directions, logits) if same_page else _RIGHT
    logits = logits + _PRIOR * directions @ along
    turns = np.argsort(-logits, axis=1, kind="stable")
    rows = np.arange(len(frames))[:, None]
    offsets = _keep_ends(offsets, length / height)
    points = decode_points(offsets[rows, turns], frames[:, None], turns)
    return Shapes(points, logits[rows, turns] - logits.max(1, keepdims=True))


def rectify_crops(networks: Networks, crops: Sequence[np.ndarray]) -> Shapes:
    """Shapes the word that each image holds.

    The rectifier is exact only in a box that fits, as an upright crop of a slanted word does not.
    So it looks again in the box of what it found. A long line fits as it is, and could only lose
    an end that way; a lone letter could be turned into another.
    """
    frames = np.stack([min_area_box(whole_image(crop.shape[1], crop.shape[0])) for crop in crops])
    is_short = np.divide(*np.linalg.norm(frames[:, 1:], axis=2).T) < _LONG
    shapes = rectify(networks, crops, frames, same_page=False)
    refit = is_short & (height_share(shapes.points[:, 0]) < _LETTER)
    for _ in range(_REFITS if refit.any() else 0):
        frames[refit] = [min_area_box(points) for points in shapes.points[refit, 0]]
        shapes = rectify(networks, crops, frames, same_page=False)
    return shapes


def _predict(
    networks: Networks, images: Sequence[np.ndarray], frames: np.ndarray
) -> tuple[np.ndarray, ...]:
    if "rectifier" not in networks:  # then words are straight, along their box's first side
        logits = np.tile(np.array([0, -np.inf, 0, -np.inf]), (len(frames), 1))
        return np.zeros((len(frames), NUM_TURNS, 4, 2), np.float32), logits
    outputs = []
    for start in range(0, len(frames), _BATCH):
        batch = slice(start, start + _BATCH)
        outputs.append(
            networks.run("rectifier", np.stack([*map(crop_box, images[batch], frames[batch])]))
        )
    return tuple(map(np.concatenate, zip(*outputs, strict=True)))


def _keep_ends(offsets: np.ndarray, aspects: np.ndarray) -> np.ndarray:
    """Stretches shapes back to the ends of long boxes, whose last letters or words the rectifier
    would otherwise take for a neighbour's."""
    along = offsets[..., 0] + default_points(offsets.shape[2] // 2)[..., 0]
    low, high = along.min(2, keepdims=True), along.max(2, keepdims=True)
    reach = np.where(aspects < _LONG, -np.inf, 0.5)[:, None, None]
    share = (along - low) / np.maximum(high - low, 1e-6)
    kept = offsets.copy()
    kept[..., 0] += share * (reach - high).clip(0) - (1 - share) * (reach + low).clip(0)
    return kept


def _page_direction(directions: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """The mean of the directions that the words seem to read in, leaning to the right."""
    total = (softmax(logits)[..., None] * directions).sum((0, 1)) + _UPRIGHT_VOTES * _RIGHT
    return total / max(float(np.linalg.norm(total)), _UPRIGHT_VOTES)
