import pytest
from detectron2.data import DatasetCatalog

from textdet2 import get_config
from textdet2.config import CONFIG_DIR, stored_config
from textdet2.data.scenes import SYNTHETIC

CONFIGS = sorted(path.relative_to(CONFIG_DIR).as_posix() for path in CONFIG_DIR.glob("*/**/*.yaml"))
CONFIGS = [name for name in CONFIGS if not name.startswith("Finetune/")]  # Labels complete those.


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_names_known_datasets_and_learns_from_no_held_out_split(name):
    cfg = get_config(name)
    learnt = {*cfg.DATASETS.TRAIN, *cfg.DATASETS.WORDS}
    assert learnt
    named = {name for name in learnt if not name.startswith("datasets/")}
    assert {*named, *cfg.DATASETS.VAL, *cfg.DATASETS.TEST} <= {*DatasetCatalog, *SYNTHETIC}
    assert not any(dataset.endswith(("_val", "_test")) for dataset in learnt)
    if cfg.TEST.EVAL_PERIOD:
        assert not any(d.endswith("_test") for d in cfg.DATASETS.VAL or cfg.DATASETS.TEST)


def test_the_spotters_config_describes_the_shipped_file():
    described, shipped = get_config("Spotter/mobile.yaml"), get_config("spotter-mobile")
    assert stored_config(described) == stored_config(shipped)
