"""Training with a progress bar in place of Detectron2's log lines."""

import sys

from detectron2.utils.events import EventWriter, JSONWriter, get_event_storage
from tqdm import tqdm

from textdet2.engine.trainer import Trainer

_FORMAT = "training {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class ProgressBar(EventWriter):
    """Shows the share of the run that is done, the time left, and the loss."""

    def __init__(self) -> None:
        self._bar: tqdm | None = None

    def write(self) -> None:
        storage = get_event_storage()
        if "total_loss" not in storage.histories():
            return
        progress = storage.history("progress").latest()
        if self._bar is None:
            # A log file gets a line now and then, not a stream of redrawn bars.
            interval = 0.5 if sys.stderr.isatty() else 30
            self._bar = tqdm(
                total=1, initial=progress, bar_format=_FORMAT, mininterval=interval, miniters=0
            )
        loss = storage.history("total_loss").avg(10)
        self._bar.set_postfix_str(f"step {storage.iter}, loss {loss:.3f}", refresh=False)
        self._bar.update(progress - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


class QuietTrainer(Trainer):
    """Shows a progress bar, and keeps its metrics in metrics.json."""

    def build_writers(self) -> list[EventWriter]:
        return [ProgressBar(), JSONWriter((self.output_dir / "metrics.json").as_posix())]
