import pickle
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from matplotlib import font_manager

from textdet2 import InputError
from textdet2.data.catalog import register_pages
from textdet2.data.loader import build_train_loader
from textdet2.text.charset import Charset

CHARSET = Charset.load("ascii")


def first_batch(cfg, **position):
    detector, recognizer, rectifier = next(iter(build_train_loader(cfg, CHARSET, **position)))
    return torch.cat(
        [detector["images"].flatten(), recognizer["word_classes"], rectifier["box_turns"]]
    )


def test_a_batch_depends_on_its_seed_and_number_but_not_on_its_process(tiny_config):
    batch = first_batch(tiny_config(), start_iter=3)
    assert torch.equal(batch, first_batch(tiny_config({"DATALOADER.NUM_WORKERS": 1}), start_iter=3))
    assert not torch.equal(batch, first_batch(tiny_config(), start_iter=4))
    assert not torch.equal(batch, first_batch(tiny_config(), start_iter=3, seed=1))


def test_synthetic_sets_mix_in_and_reach_spawned_workers(tiny_config):
    keys = {
        "DATASETS.TRAIN": ("synthetic_scene", "synthetic_document", "drawn"),
        "DATASETS.WORDS": ("synthetic_word", "drawn"),
        "DATASETS.SYNTH.FONTS": (font_manager.findfont("DejaVu Sans")[:],),
        "DATASETS.SYNTH.SIZE": (96, 128),
        "DATALOADER.CACHE_MB": 0,
        "SOLVER.IMS_PER_BATCH": 6,
        "SOLVER.WORDS_PER_BATCH": 16,
    }
    batches = pickle.loads(pickle.dumps(build_train_loader(tiny_config(keys), CHARSET).dataset))
    detector, recognizer, _ = batches[0]
    assert detector["text_maps"].shape == (6, 6, 32, 48)
    labels = recognizer["word_classes"].split(recognizer["word_lengths"].tolist())
    texts, drawn = {CHARSET.decode(label) for label in labels}, {"TEA", "147", "BUS", "hat"}
    assert texts & drawn and texts - drawn


def test_a_damaged_image_is_named_once_and_skipped(tiny_config, drawn_pages, tmp_path, caplog):
    damaged = replace(drawn_pages[0], image=str(tmp_path / "cut.png"))
    Path(damaged.image).write_bytes(Path(drawn_pages[0].image).read_bytes()[:200])
    cfg = tiny_config({"DATASETS.TRAIN": ("damaged",), "SOLVER.IMS_PER_BATCH": 8})
    register_pages("damaged", [damaged, drawn_pages[1]])
    first_batch(cfg)
    assert sum("cut.png" in message for message in caplog.messages) == 1
    register_pages("damaged", [damaged])
    with pytest.raises(InputError, match=r"cut\.png"):
        first_batch(cfg)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"DATASETS.TRAIN": ("totaltext",)}, "no dataset is registered as 'totaltext'"),
        ({"DATASETS.TRAIN": ()}, "names no dataset"),
        ({"INPUT.AUG.SIZE": (100, 100)}, "multiples of 32"),
        ({"INPUT.AUG.SCALE_BY": "word"}, "SCALE_BY"),
    ],
)
def test_a_bad_setting_is_named(tiny_config, keys, message):
    with pytest.raises(InputError, match=message):
        build_train_loader(tiny_config(keys), CHARSET)
