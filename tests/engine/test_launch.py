"""tools/train_net.py in processes of its own."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

from textdet2.engine.trainer import Trainer

TRAIN_NET = Path(__file__).parents[2] / "tools" / "train_net.py"
TORCHRUN = (
    "-m",
    "torch.distributed.run",
    "--nproc-per-node=2",
    "--standalone",
    "--local-addr=127.0.0.1",
)


@pytest.fixture
def command(tiny_config, drawn_pages, tmp_path, monkeypatch):
    """Lays the drawn pages out as ICDAR2015: one to train on and one to validate."""
    images = tmp_path / "icdar2015" / "ch4_training_images"
    labels = images.with_name("ch4_training_localization_transcription_gt")
    for folder in (images, labels):
        folder.mkdir(parents=True)
    for page in drawn_pages:
        shutil.copy(page.image, images)
        lines = [",".join([*map(str, w.polygon.ravel().astype(int)), w.text]) for w in page.words]
        (labels / f"gt_{Path(page.image).stem}.txt").write_text("\n".join(lines))
    monkeypatch.setenv("DETECTRON2_DATASETS", str(tmp_path))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")

    def make(keys, *flags, runner=()):
        cfg = tiny_config({"DATASETS.TRAIN": ("icdar2015_train",), **keys})
        (tmp_path / "tiny.yaml").write_text(cfg.dump())
        return cfg, [
            sys.executable,
            *runner,
            TRAIN_NET,
            "--config-file",
            tmp_path / "tiny.yaml",
            *flags,
        ]

    return make


@pytest.mark.parametrize(
    ("runner", "flags", "keys"),
    [
        ((), ("--num-gpus", "2"), {"SOLVER.BOXES_PER_BATCH": 0}),
        (TORCHRUN, (), {"SOLVER.MAX_MINUTES": 0.01}),
    ],
    ids=["num-gpus", "torchrun"],
)
def test_two_processes_train_and_score_one_image(command, runner, flags, keys):
    cfg, argv = command({"DATASETS.VAL": ("icdar2015_val",), **keys}, *flags, runner=runner)
    done = subprocess.run(argv, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    output = Path(cfg.OUTPUT_DIR)
    assert "World size: 2" in (output / "log.txt.rank1").read_text()
    assert "icdar2015_val/detection/hmean" in (output / "metrics.json").read_text()
    assert (output / "model_final.safetensors").exists()


def test_a_kill_while_saving_leaves_a_checkpoint_to_resume(command):
    cfg, argv = command({"SOLVER.CHECKPOINT_PERIOD": 1, "SOLVER.MAX_ITER": 10**6})
    output, deadline = Path(cfg.OUTPUT_DIR), time.monotonic() + 300
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL) as process:
        try:
            while not ((output / "checkpoint.pth").exists() and any(output.glob(".*.partial"))):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.002)
        finally:
            process.kill()
    saved = torch.load(output / "checkpoint.pth")["trainer"]["iteration"]
    cfg.SOLVER.MAX_ITER = saved + 3
    trainer = Trainer(cfg, resume=True)
    trainer.train()
    assert (trainer.start_iter, trainer.iter) == (saved + 1, saved + 3)
    assert not any(output.glob(".*.partial"))
