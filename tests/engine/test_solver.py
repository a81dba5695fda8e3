import pytest
from torch import nn

from textdet2 import InputError, get_config
from textdet2.engine.solver import Schedule, build_optimizer, freeze


def solver(**keys):
    overrides = [item for key, value in keys.items() for item in (f"SOLVER.{key}", value)]
    return get_config("BiReg/r50_synthtext.yaml", overrides)


def rates(cfg, *iterations):
    schedule = Schedule(cfg)
    return [schedule.learning_rate(i, schedule.progress(i)) for i in iterations]


def network():
    return nn.Sequential(nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2)), nn.BatchNorm1d(2))


def test_the_papers_poly_schedule_stays_real_past_its_end():
    assert rates(solver(), 0, 18_000, 36_000, 99_000) == pytest.approx(
        [1e-3, 1e-3 * 0.5**0.9, 0, 0]
    )


@pytest.mark.parametrize("name", ["WarmupPolyLR", "WarmupCosineLR"])
def test_warm_up_hold_and_fall(name):
    cfg = solver(
        LR_SCHEDULER_NAME=name, BASE_LR=1.0, MAX_ITER=100, WARMUP_ITERS=10, WARMUP_FACTOR=0.0,
        HOLD=0.2, END_FACTOR=0.1, POLY_LR_POWER=1.0,
    )  # fmt: skip
    assert rates(cfg, 5, 10, 20, 60, 100) == pytest.approx([0.5, 1, 1, 0.55, 0.1])


def test_steps():
    cfg = solver(LR_SCHEDULER_NAME="WarmupMultiStepLR", BASE_LR=1.0, STEPS=(10, 20))
    assert rates(cfg, 9, 10, 20) == pytest.approx([1, 0.1, 0.01])


def test_the_longest_prefix_sets_the_rate_and_only_matrices_decay():
    model = network()
    optimizer = build_optimizer(solver(WEIGHT_DECAY=0.1, LR_FACTORS=[["0.1", 3], ["0", 2]]), model)
    found = {
        p: (g["lr_factor"], g["weight_decay"]) for g in optimizer.param_groups for p in g["params"]
    }
    assert [found[p] for p in model.parameters()] == [
        (2, 0.1),
        (2, 0),
        (3, 0.1),
        (3, 0),
        (1, 0),
        (1, 0),
    ]


def test_freezing_stops_weights_and_statistics():
    model = network()
    freeze(model, ["0.0", "1"])
    frozen = [name for name, p in model.named_parameters() if not p.requires_grad]
    assert frozen == ["0.0.weight", "0.0.bias", "1.weight", "1.bias"]
    assert not model[1].training


def test_a_misspelt_name_is_refused():
    with pytest.raises(InputError, match=r"FREEZE.*bakbone"):
        freeze(network(), ["bakbone"])
    with pytest.raises(InputError, match="OPTIMIZER"):
        build_optimizer(solver(OPTIMIZER="adam"), network())
    with pytest.raises(InputError, match="LR_SCHEDULER_NAME"):
        Schedule(solver(LR_SCHEDULER_NAME="poly"))
