"""Which way words run. A *heading* is x + iy, so its angle is clockwise on screen."""

import numpy as np

from textdet2.geometry.points import centre_line


def word_headings(points: np.ndarray) -> np.ndarray:
    """From the start to the end of each of (N, 2K, 2) words."""
    spines = centre_line(points)
    return (spines[:, -1] - spines[:, 0]) @ np.array([1, 1j])


def quarter_turns(headings: np.ndarray | complex) -> np.ndarray:
    """The nearest of right, down, left and up, as 0 to 3."""
    return np.rint(np.angle(headings) / (np.pi / 2)).astype(int) % 4


def main_heading(headings: np.ndarray) -> complex:
    """The unit heading of most of the text, unswayed by a few words across it."""
    turns = quarter_turns(headings)
    commonest = np.bincount(turns, np.abs(headings)).argmax()
    total = headings[turns == commonest].sum() + 1e-6 * 1j**commonest
    return complex(total / abs(total))


def turn_back(points: np.ndarray, heading: complex) -> np.ndarray:
    """(..., 2) points in the frame in which a unit heading is rightwards."""
    return points @ np.array([[heading.real, -heading.imag], [heading.imag, heading.real]])
