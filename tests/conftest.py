import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def datasets_root():
    if "DETECTRON2_DATASETS" not in os.environ:
        pytest.skip("needs the benchmarks under $DETECTRON2_DATASETS; see datasets/README.md")
    return Path(os.environ["DETECTRON2_DATASETS"])
