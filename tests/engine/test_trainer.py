import logging
import signal
from dataclasses import replace

import numpy as np
import pytest
import torch
from detectron2.engine.hooks import CallbackHook

from textdet2 import InputError, get_config
from textdet2.data.catalog import register_pages
from textdet2.data.loader import build_train_loader
from textdet2.document import Word
from textdet2.engine.trainer import Trainer
from textdet2.io.formats import write_pages

NO_AUGMENTATION = {
    "INPUT.AUG.SCALE_BY": "fit",
    "INPUT.AUG.ASPECT": 1.0,
    "INPUT.AUG.SHEAR": 0.0,
    "INPUT.AUG.ROTATION": 0.0,
    "INPUT.AUG.FLIP_PROB": 0.0,
    "INPUT.AUG.COLOR": 0.0,
    "INPUT.AUG.DEGRADE_PROB": 0.0,
    "INPUT.WORD.INVERT_PROB": 0.0,
    "INPUT.WORD.JITTER": 0.03,
    "INPUT.WORD.STRETCH": (1, 1),
    "INPUT.WORD.GROUPS": (1,),
}


class FilelessTrainer(Trainer):
    def build_writers(self):
        return []


def train(cfg, resume=False, after_step=None):
    trainer = FilelessTrainer(cfg, resume)
    trainer.register_hooks([CallbackHook(after_step=after_step)])
    trainer.train()
    return trainer


def changed_parts(before, after):
    return {name.split(".")[0] for name in before if not torch.equal(before[name], after[name])}


@pytest.mark.parametrize(
    ("architecture", "task"),
    [("BiReg", "detection"), ("TextRecognizer", "end_to_end"), ("BiRegSpotter", "end_to_end")],
)
def test_each_model_overfits_and_its_file_scores_the_same(tiny_config, architecture, task):
    keys = {
        "MODEL.META_ARCHITECTURE": architecture,
        "MODEL.RECOGNIZER.DROPOUT": 0.0,
        "DATASETS.TEST": ("drawn",),
        "SOLVER.MAX_ITER": 60 if architecture == "BiReg" else 130,
        "SOLVER.BASE_LR": 0.015,
        "SOLVER.WORDS_PER_BATCH": 8,
        "TEST.BEST_METRIC": f"{task}/hmean",
    }
    cfg = tiny_config(NO_AUGMENTATION | keys)
    trainer = train(cfg)
    assert trainer.results["drawn"][task]["hmean"] == 100
    saved = Trainer.build_model(get_config(trainer.output_dir / "model_best.safetensors"))
    assert Trainer.test(cfg, saved)["drawn"][task]["hmean"] == 100


@pytest.mark.parametrize("optimizer", ["AdamW", "SGD"])
def test_a_resumed_run_equals_an_uninterrupted_one(tiny_config, optimizer):
    keys = {"SOLVER.OPTIMIZER": optimizer, "SOLVER.MAX_ITER": 5, "SOLVER.CHECKPOINT_PERIOD": 2}

    def interrupt(trainer):
        if trainer.iter == 2:
            raise KeyboardInterrupt

    torch.manual_seed(0)
    whole = train(tiny_config(keys, "whole"))
    torch.manual_seed(0)
    with pytest.raises(KeyboardInterrupt):
        train(tiny_config(keys), after_step=interrupt)
    with pytest.raises(InputError, match="--resume"):
        train(tiny_config(keys))
    resumed = train(tiny_config(keys | {"SEED": -1}), resume=True)
    assert resumed.start_iter == 2
    assert not changed_parts(whole.model.state_dict(), resumed.model.state_dict())
    assert not changed_parts(whole.average.model.state_dict(), resumed.average.model.state_dict())
    assert changed_parts(whole.model.state_dict(), whole.average.model.state_dict())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_step_that_it_interrupts(tiny_config, number):
    def send(trainer):
        if trainer.iter == 1:
            signal.raise_signal(number)

    previous = signal.signal(number, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        train(tiny_config(), after_step=send)
    signal.signal(number, previous)
    assert train(tiny_config(), resume=True).start_iter == 2


def test_resuming_keeps_the_settings_that_the_weights_were_trained_with(tiny_config):
    train(
        tiny_config({"SOLVER.MAX_ITER": 1, "INFERENCE.END_MARGIN": 0.1, "MODEL.CHARSET": "ascii"})
    )
    model = train(tiny_config({"SOLVER.MAX_ITER": 2}), resume=True).model
    assert (model.settings.end_margin, model.charset.size) == (0.1, 96)


def test_a_dataset_may_be_the_path_of_its_labels(tiny_config, drawn_pages, tmp_path):
    write_pages(drawn_pages, "jsonl", path := str(tmp_path / "labels.jsonl"))
    keys = {"DATASETS.TRAIN": (path,), "DATASETS.TEST": (path,), "SOLVER.MAX_ITER": 1}
    assert "detection" in train(tiny_config(keys)).results[path]


def test_a_checkpoint_loads_as_model_weights(tiny_config):
    trainer = train(tiny_config())
    cfg = tiny_config({"MODEL.WEIGHTS": str(trainer.output_dir / "checkpoint.pth")})
    model = Trainer.build_model(cfg)
    model.check_weights()
    assert not changed_parts(model.state_dict(), trainer.average.model.state_dict())


@pytest.mark.parametrize(
    ("keys", "parts"),
    [
        ({"SOLVER.PRECISION": "bfloat16"}, {"backbone", "head", "recognizer", "rectifier"}),
        ({"SOLVER.IMS_PER_BATCH": 0, "SOLVER.BOXES_PER_BATCH": 0}, {"recognizer"}),
        ({"SOLVER.FREEZE": ("backbone",), "SOLVER.WORDS_PER_BATCH": 0}, {"head", "rectifier"}),
    ],
)
def test_only_the_chosen_parts_change(tiny_config, keys, parts):
    trainer = FilelessTrainer(tiny_config({"SOLVER.MAX_ITER": 2, **keys}))
    before = {name: tensor.clone() for name, tensor in trainer.model.state_dict().items()}
    trainer.train()
    assert changed_parts(before, trainer.average.model.state_dict()) == parts


@pytest.mark.parametrize(("after", "batches"), [(0.0, 0), (0.5, 2)])
def test_statistics_freeze_on_time_while_the_weights_train(tiny_config, after, batches):
    keys = {"SOLVER.FREEZE_NORM": ("rectifier",), "SOLVER.FREEZE_NORM_AFTER": after}
    norm = train(tiny_config(keys | {"SOLVER.MAX_ITER": 4})).model.rectifier.body[0].bn
    assert norm.num_batches_tracked == batches
    assert norm.bias.any()


def test_the_losses_read_no_value_on_the_host(tiny_config):
    """Meta tensors have no values, so waiting for one raises. CTC cannot run on them."""
    cfg = tiny_config({"SOLVER.WORDS_PER_BATCH": 0})
    model = Trainer.build_model(cfg).to("meta")
    losses = model(next(iter(build_train_loader(cfg, model.charset))))
    sum(losses.values()).backward()
    assert len(losses) == 6 and model.head.pred.weight.grad.is_meta


def test_the_clock_ends_a_run_at_the_last_learning_rate(tiny_config):
    cfg = tiny_config({"SOLVER.MAX_MINUTES": 100.0, "SOLVER.MAX_ITER": 1})
    trainer = train(cfg, after_step=lambda t: t.schedule.start(elapsed=2100 * (t.iter + 1)))
    assert trainer.iter == 4
    assert trainer.storage.history("lr").latest() == pytest.approx(0.01 * cfg.SOLVER.BASE_LR)
    assert (trainer.output_dir / "model_final.safetensors").exists()


def test_the_best_model_outlives_worse_ones_and_a_resume(tiny_config, monkeypatch):
    scores, saved = iter([1.0, 5.0, 2.0, 4.0]), []
    monkeypatch.setattr(Trainer, "evaluate", lambda _: {"drawn": {"a": {"hmean": next(scores)}}})
    keys = {"DATASETS.VAL": ("drawn",), "TEST.EVAL_PERIOD": 1, "TEST.BEST_METRIC": "hmean"}

    def note(trainer):
        saved.append((trainer.output_dir / "model_best.safetensors").read_bytes())

    train(tiny_config(keys | {"SOLVER.MAX_ITER": 3}), after_step=note)
    train(tiny_config(keys), resume=True, after_step=note)
    assert saved[0] != saved[1] == saved[2] == saved[3]


def test_a_diverged_run_stops_before_it_spoils_the_checkpoint(tiny_config, tmp_path):
    def spoil(trainer):
        trainer.model.head.pred.bias.data.fill_(torch.nan)

    with pytest.raises(FloatingPointError, match="not finite"):
        train(tiny_config({"SOLVER.CHECKPOINT_PERIOD": 1}), after_step=spoil)
    state = torch.load(tmp_path / "run" / "checkpoint.pth")["trainer"]["weights"]
    assert all(tensor.isfinite().all() for tensor in state.values())


def test_degenerate_labels_give_finite_losses_and_one_summary(tiny_config, drawn_pages, caplog):
    box = drawn_pages[0].words[0].polygon
    neck = [[5, 30], [35, 30], [35, 44], [55, 44], [55, 30], [90, 30], [90, 60], [55, 60]]
    polygons = [
        box[[0, 1, 3, 2]],
        box[[0, 0, 1, 1, 2, 3, 3]],
        box[::-1],
        box + 500,
        box - 20,
        [[1, 1], [5, 5], [9, 9], [20, 20]],
        [[50, 5], [52, 5], [52, 7], [50, 7]],
        [[60, 5], [90, 5], [75, 25]],
        [*neck, [55, 45], [35, 45], [35, 60], [5, 60]],
    ]
    words = [Word(np.array(polygon, float), "abc") for polygon in polygons]
    words += [Word(box, "☃☃"), Word(box, "a" * 99), Word(box, ""), Word(box)]
    choices = words, [Word(box, ignore=True)], []
    register_pages("degenerate", [replace(drawn_pages[0], words=words) for words in choices])
    keys = {"DATASETS.TRAIN": ("degenerate",), "SOLVER.MAX_ITER": 12, "SOLVER.IMS_PER_BATCH": 1}
    with caplog.at_level(logging.INFO, "textdet2.data"):
        trainer = train(tiny_config(keys))
    assert all(tensor.isfinite().all() for tensor in trainer.model.state_dict().values())
    (summary,) = [line for line in caplog.messages if line.startswith("degenerate")]
    for fault in ("1 repaired", "1 skipped: off", "1 skipped: no area", "1 ignored", "1 not read"):
        assert fault in summary
