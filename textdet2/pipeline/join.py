"""Rejoins words that the detector split, as at a decimal point or between widely set letters.

Two neighbours are one word if the reader sees no space between them, or if they spell a word far
commoner than one of its pieces.
"""

import numpy as np

from textdet2.geometry.points import centre_line, word_size
from textdet2.pipeline.reading import CropReader
from textdet2.text.language import WordPrior
from textdet2.text.links import Links, chain, find_links

_MAX_GAP = 1.1  # in word heights; a typewriter's decimal point takes nearly as much
_REACH = 2.0  # how many heights of each neighbour the reader is shown
_MAX_SPACE_PROB = 0.003
_MANY_LINKS = 20
_SPELT_GAIN = 2.3  # in nats: ten times as common


def find_split_words(
    reader: CropReader, image: np.ndarray, points: np.ndarray, texts: list[str]
) -> list[list[int]]:
    """The pieces of each split word, in reading order, among words with (N, 2K, 2) points."""
    near = find_links(points, _MAX_GAP)
    pairs = _suspects(near, texts)
    seams = [join_points(points[pair], _REACH) for pair in pairs]
    spaces = reader.space_probs([image] * len(seams), seams)
    links = pairs[spaces < _MAX_SPACE_PROB].tolist()
    # A join by spelling is only safe if a space that the reader then sees can undo it.
    if (prior := reader.decoder.prior) and " " in reader.decoder.restriction.characters:
        links += [
            (a, b) for a, b in near.pairs.tolist() if _spell_one_word(prior, texts[a], texts[b])
        ]
    return [pieces for pieces in chain(len(points), links) if len(pieces) > 1]


def _spell_one_word(prior: WordPrior, first: str, second: str) -> bool:
    if not (first.isalpha() and second.isalpha()):
        return False
    whole = prior.score(first + second)
    return whole > _SPELT_GAIN and whole > _SPELT_GAIN + min(map(prior.score, (first, second)))


def _suspects(near: Links, texts: list[str]) -> np.ndarray:
    """The close pairs, less those of running text that are letters an ordinary space apart."""
    pairs, gaps = near
    if len(pairs) < _MANY_LINKS:
        return pairs
    is_word = np.array([text.isalpha() and len(text) > 1 for text in texts])
    return pairs[~is_word[pairs].all(1) | (gaps < 0.6 * np.median(gaps))]


def join_points(pieces: np.ndarray, reach: float = np.inf) -> np.ndarray:
    """Takes (M, 2K, 2) pieces to one word's points, within `reach` heights of the first seam."""
    k = pieces.shape[1] // 2
    sides = pieces.reshape(len(pieces), 2, k, 2).copy()
    # Pieces may overlap, so each pair of facing ends becomes one rung, midway between them.
    sides[:-1, :, -1] = sides[1:, :, 0] = (sides[:-1, :, -1] + sides[1:, :, 0]) / 2
    sides = np.concatenate(sides, axis=1)
    steps = np.linalg.norm(np.diff(centre_line(sides.reshape(-1, 2)), axis=0), axis=1)
    along = np.concatenate([[0], steps.cumsum()])
    limit = reach * max(word_size(pieces)[1].max(), 1.0)
    wanted = np.linspace(max(along[k] - limit, 0), min(along[k] + limit, along[-1]), k)
    return np.concatenate(
        [np.stack([np.interp(wanted, along, axis) for axis in side.T], axis=1) for side in sides]
    ).astype(np.float32)
