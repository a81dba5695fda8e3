"""A smooth curve through scattered points, which can be followed past the last of them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial import Polynomial

_MAX_RADIUS = 1e4  # times the spread of the points. A straight line is such a circle.
_MAX_DEGREE, _POINTS_PER_DEGREE = 6, 2


@dataclass(frozen=True)
class Arc:
    """A circle whose radius may swell and shrink, as that of an oval does. Points are x + iy.

    A *place* is a distance clockwise along it, from the middle of the points it was fitted to.

    Attributes:
        spoke: from the centre to place 0.
        swell: what is added to the radius at each place. Outside its domain it stays as it ends.
    """

    centre: complex
    spoke: complex
    swell: Polynomial

    @classmethod
    def fit(cls, points: np.ndarray, tolerance: float) -> "Arc":
        """The simplest arc that passes within `tolerance` of two or more points, or else near."""
        centre, radius = _fit_circle(points, tolerance)
        angles = np.sort(np.angle(points - centre))
        gaps = np.diff(angles, append=angles[0] + 2 * np.pi)
        middle = angles[gaps.argmax()] + gaps.max() / 2 + np.pi
        arc = cls(centre, radius * np.exp(1j * middle), Polynomial([0.0]))
        places, offsets = arc.locate(points)
        for degree in range(2, min(len(points) // _POINTS_PER_DEGREE, _MAX_DEGREE) + 1):
            if np.abs(arc.locate(points)[1]).max() <= tolerance:
                break
            arc = replace(arc, swell=Polynomial.fit(places, offsets, degree, full=True)[0])
        return arc

    @property
    def radius(self) -> float:
        return abs(self.spoke)

    def locate(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The place of each point, and how far outside the arc it lies."""
        places = self.radius * np.angle((points - self.centre) / self.spoke)
        return places, np.abs(points - self.centre) - self._radii(places)

    def at(self, places: np.ndarray) -> np.ndarray:
        turns = self.spoke / self.radius * np.exp(1j * places / self.radius)
        return self.centre + self._radii(places) * turns

    def bands(self, start: float, end: float, height: float, count: int, k: int) -> np.ndarray:
        """A stretch as the (count, 2k, 2) boundary points of equal words, tops outwards."""
        shares = (np.arange(count)[:, None] + np.linspace(0, 1, k)) / count
        places = start + (end - start) * shares
        along = self.at(places + height / 2) - self.at(places - height / 2)
        down = 0.5j * height * along / np.abs(along)
        points = np.hstack([self.at(places) - down, self.at(places) + down])
        return np.stack([points.real, points.imag], axis=-1).astype(np.float32)

    def _radii(self, places: np.ndarray) -> np.ndarray:
        return self.radius + self.swell(np.clip(places, *self.swell.domain))


def _fit_circle(points: np.ndarray, tolerance: float) -> tuple[complex, float]:
    """Taubin's fit, which unlike plain least squares does not shrink the circle of a short arc."""
    middle = points.mean()
    spread = max(float(np.sqrt(np.mean(np.abs(points - middle) ** 2))), 1e-6)
    scaled = (points - middle) / spread
    normal = 1j * np.exp(0.5j * np.angle(np.sum(scaled**2)))
    radius, towards = _MAX_RADIUS, _MAX_RADIUS * normal
    if spread * np.abs((scaled / normal).real).max() > tolerance:
        terms = np.stack([(np.abs(scaled) ** 2 - 1) / 2, scaled.real, scaled.imag], axis=1)
        a, b, c = np.linalg.svd(terms, full_matrices=False)[2][-1]
        if abs(a) * _MAX_RADIUS > 1:
            radius, towards = 1 / abs(a), -complex(b, c) / a
    return complex(middle + spread * towards), spread * radius
