"""Data loaders. A worker makes a whole batch, from a generator seeded by the batch's number."""

import signal
import sys
from collections.abc import Sequence
from typing import Any, cast

import cv2
import numpy as np
from detectron2.config import CfgNode
from detectron2.data.samplers import InferenceSampler
from detectron2.utils import comm
from torch.utils.data import DataLoader, Dataset

from textdet2.data.batches import Batch, BatchMaker, build_batch_makers
from textdet2.data.datasets import load_records
from textdet2.data.mapper import map_for_inference
from textdet2.text.charset import Charset


class Batches(Dataset[Batch]):
    """Batch number i, whichever process makes it and whenever the run was resumed."""

    def __init__(self, makers: Sequence[BatchMaker], seed: Sequence[int]) -> None:
        self._makers, self._seed = makers, seed

    def __getitem__(self, index: int) -> Batch:
        rng = np.random.default_rng([*self._seed, index])
        return [sample for make in self._makers for sample in make(rng)]


def build_train_loader(
    cfg: CfgNode, charset: Charset, seed: int = 0, start_iter: int = 0
) -> DataLoader[Batch]:
    """An endless loader of this process's share of each batch, from `start_iter` on."""
    return DataLoader(
        Batches(build_batch_makers(cfg, charset), (seed, comm.get_rank())),
        batch_size=None,
        sampler=range(start_iter, sys.maxsize),
        collate_fn=list,
        pin_memory=cfg.MODEL.DEVICE.startswith("cuda"),
        **_workers(cfg.DATALOADER.NUM_WORKERS),
    )


def build_test_loader(cfg: CfgNode, dataset_name: str) -> DataLoader[dict[str, Any]]:
    """This process's share of a dataset, an image at a time, text-free images included."""
    records = load_records(dataset_name)
    return DataLoader(
        cast(Dataset[dict[str, Any]], records),
        sampler=InferenceSampler(len(records)),
        collate_fn=_read_images,
        **_workers(min(cfg.DATALOADER.NUM_WORKERS, 2)),
    )


def _read_images(records: Batch) -> Batch:
    return [map_for_inference(record) for record in records]


def _workers(count: int) -> dict[str, Any]:
    """Forked workers share labels and fonts. Python's default would give each a pickled copy."""
    context = "fork" if count and sys.platform == "linux" else None
    return {
        "num_workers": count,
        "worker_init_fn": _start_worker,
        "multiprocessing_context": context,
    }


def _start_worker(worker: int) -> None:
    cv2.setNumThreads(0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The trainer finishes its step, then stops them.
