import pytest
from detectron2.data import DatasetCatalog
from detectron2.modeling import build_model

from textdet2 import get_config
from textdet2.config import CONFIG_DIR
from textdet2.engine.solver import build_optimizer, find_norms, freeze

NAMES = sorted(path.name for path in (CONFIG_DIR / "Boundary").glob("*.yaml"))


@pytest.mark.parametrize("name", NAMES)
def test_each_config_takes_a_training_step(name, small_config, make_sample, curved_words):
    cfg = small_config(name)
    model = build_model(cfg)
    freeze(model, cfg.SOLVER.FREEZE)
    find_norms(model, cfg.SOLVER.FREEZE_NORM)
    before = model.roi_heads.point_head.predictor.weight.clone()
    sum(model([make_sample(curved_words)]).values()).backward()
    build_optimizer(cfg, model).step()

    assert all(parameter.isfinite().all() for parameter in model.parameters())
    assert not model.roi_heads.point_head.predictor.weight.equal(before)
    for dataset in (*cfg.DATASETS.TRAIN, *cfg.DATASETS.WORDS, *cfg.DATASETS.TEST):
        assert dataset in DatasetCatalog or dataset.startswith("synthetic_")


@pytest.mark.parametrize("name", [name for name in NAMES if name.endswith("_finetune.yaml")])
def test_fine_tuning_continues_the_same_model(name):
    first, second = (
        get_config(f"Boundary/{name.replace('finetune', stage)}")
        for stage in ("pretrain", "finetune")
    )
    assert f"{first.OUTPUT_DIR}/model_final.safetensors" == second.MODEL.FILE
    assert dict(first.MODEL) == {**second.MODEL, "FILE": ""}
