import numpy as np
import pytest

from textdet2.text.charset import Charset


@pytest.fixture(scope="session")
def charset():
    return Charset(Charset.load("ascii").characters + "øДМА\ufffd")


@pytest.fixture(scope="session")
def lattice(charset):
    """Each column is a sure character, "_" for a blank, two that are nearly tied, or a dict."""

    def make(*columns):
        probs = np.full((len(columns), charset.size), 1e-9, np.float32)
        for row, column in zip(probs, columns, strict=True):
            if isinstance(column, str):
                column = dict(zip(column, [0.6, 0.4] if len(column) == 2 else [1], strict=True))
            for character, share in column.items():
                row[0 if character == "_" else charset.encode(character)[0]] = share
        return probs

    return make
