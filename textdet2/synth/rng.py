"""Random scalars, of which one sample draws hundreds."""

import math
import random
from collections.abc import Mapping

import numpy as np


class Rng(random.Random):
    """The standard library's generator, several times faster than NumPy's for single values."""

    def chance(self, probability: float) -> bool:
        """True with the given probability."""
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        """A value whose every doubling between `low` and `high` is equally likely."""
        return low * math.pow(high / low, self.random())

    def spread(self, limit: float) -> float:
        """A value within `limit` of zero, most often near it."""
        return limit * (self.random() - self.random())

    def weighted[T](self, weights: Mapping[T, float]) -> T:
        """A key, with probability proportional to its value."""
        return self.choices(list(weights), list(weights.values()))[0]

    def array(self, *shape: int) -> np.ndarray:
        """A small read-only array of uniform uint8 values."""
        return np.frombuffer(self.randbytes(math.prod(shape)), np.uint8).reshape(shape)
