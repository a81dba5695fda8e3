"""MATLAB files, in which Total-Text, SynthText and IIIT5K are published."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from textdet2.errors import InputError
from textdet2.io.formats.label_files import LabelFile


@contextmanager
def _open(file: LabelFile) -> Iterator[io.BytesIO]:
    stream = io.BytesIO(file.read())
    try:
        yield stream
    except Exception as error:  # SciPy raises a dozen kinds on damaged files.
        raise InputError(f"{file}: not a readable MATLAB file ({error})") from None


def variable_names(file: LabelFile) -> list[str]:
    from scipy.io import whosmat  # Slow to import, and most formats do without it.

    with _open(file) as stream:
        return [name for name, _, _ in whosmat(stream)]


def load_variables(file: LabelFile, names: Sequence[str] | None = None) -> dict[str, np.ndarray]:
    """All the arrays in a file, or those with the given names."""
    from scipy.io import loadmat

    with _open(file) as stream:
        variables = loadmat(stream, variable_names=names)
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def to_string(cell: np.ndarray) -> str:
    """A MATLAB string, which SciPy wraps in an array of one element or of none."""
    return "".join(map(str, cell.ravel()))
