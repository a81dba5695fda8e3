import threading

import cv2
import numpy as np
import pytest

from textdet2.runtimes.openmp import _libraries, without_openmp


def test_results_are_the_same():
    a = np.random.default_rng(0).random((300, 300), np.float32)
    expected = a @ a, cv2.resize(a, (900, 900))
    with without_openmp():
        np.testing.assert_allclose(a @ a, expected[0], rtol=1e-4)
        np.testing.assert_array_equal(cv2.resize(a, (900, 900)), expected[1])


def test_only_this_thread_is_held_and_only_for_the_while():
    if not _libraries():
        pytest.skip("no library here uses LLVM's or Intel's OpenMP")
    library, seen = _libraries()[0], []

    def note():
        seen.append(library.omp_get_max_active_levels())

    note()
    with without_openmp():
        note()
        (other := threading.Thread(target=note)).start()
        other.join()
    note()
    assert [levels > 0 for levels in seen] == [True, False, True, True]
