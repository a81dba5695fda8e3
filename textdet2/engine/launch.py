"""Start one process a device, from command-line flags or under torchrun, on GPUs or CPUs."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torch.distributed as dist
import torch.multiprocessing as mp
from detectron2.utils import comm

from textdet2.errors import InputError


def launch(
    main: Callable[..., Any],
    args: tuple[Any, ...] = (),
    *,
    cuda: bool,
    processes: int = 1,
    machines: int = 1,
    machine_rank: int = 0,
    url: str = "auto",
) -> None:
    """Run `main(*args)` in `processes` processes on each machine, or in those torchrun started.

    Detectron2's own `launch` knows nothing of torchrun, and in version 0.6 insists on CUDA.
    """
    env = os.environ
    if int(env.get("WORLD_SIZE", 1)) > 1 and "LOCAL_RANK" in env:
        local_rank, processes = int(env["LOCAL_RANK"]), int(env["LOCAL_WORLD_SIZE"])
        first, world = int(env["RANK"]) - local_rank, int(env["WORLD_SIZE"])
        _run(local_rank, main, args, cuda, processes, first, world, "env://")
        return
    if processes * machines == 1:
        main(*args)
        return
    if cuda and processes > torch.cuda.device_count():
        raise InputError(f"{processes} GPUs were asked for; there are {torch.cuda.device_count()}")
    if url == "auto" and machines > 1:
        raise InputError("several machines need --dist-url tcp://FIRST_MACHINE:PORT")
    with tempfile.TemporaryDirectory() as folder:
        url = Path(folder, "store").as_uri() if url == "auto" else url
        first, world = machine_rank * processes, machines * processes
        mp.spawn(_run, (main, args, cuda, processes, first, world, url), nprocs=processes)


def _run(
    local_rank: int,
    main: Callable[..., Any],
    args: tuple[Any, ...],
    cuda: bool,
    processes: int,
    first_rank: int,
    world_size: int,
    url: str,
) -> None:
    if cuda:
        torch.cuda.set_device(local_rank)
    backend = "nccl" if cuda else "gloo"
    dist.init_process_group(backend, url, world_size=world_size, rank=first_rank + local_rank)
    try:
        if hasattr(comm, "create_local_process_group"):
            comm.create_local_process_group(processes)
        else:  # Detectron2 0.6
            comm._LOCAL_PROCESS_GROUP, _ = dist.new_subgroups(processes)
        main(*args)
        comm.synchronize()
    finally:
        dist.destroy_process_group()
