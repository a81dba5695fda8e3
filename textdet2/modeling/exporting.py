"""From a model file or a config to its graphs."""

import os
from dataclasses import replace
from pathlib import Path

from textdet2.config import get_config
from textdet2.model_zoo import find_model
from textdet2.model_zoo.file import read_info
from textdet2.modeling.weights import describe_model, load_model
from textdet2.runtimes.export import export_model
from textdet2.runtimes.exported import ExportedModel


def export_source(source: str | os.PathLike[str], checkpoint: Path | None = None) -> ExportedModel:
    weights = [] if checkpoint is None else ["MODEL.WEIGHTS", repr(str(checkpoint))]
    cfg = get_config(source, ["MODEL.DEVICE", "cpu", *weights])
    model = load_model(cfg)
    info = describe_model(model, cfg)
    if cfg.MODEL.FILE and not cfg.MODEL.WEIGHTS:  # The ranges hold only for the file's own weights.
        info = replace(info, ranges=read_info(find_model(cfg.MODEL.FILE)).ranges)
    return export_model(model, info)
