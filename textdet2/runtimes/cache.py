"""Keeps each model's export, so that only its first use needs torch."""

import hashlib
import logging
import os
from pathlib import Path

import textdet2
from textdet2.errors import InputError
from textdet2.runtimes.exported import ExportedModel

logger = logging.getLogger(__name__)

# Raise this whenever the same weights would export to other graphs.
_REVISION = 1


def cached_export(model_file: Path) -> ExportedModel:
    """The export of a model file, from the cache if it is there.

    Processes that miss at once each write the same files atomically. Where the cache cannot be
    written, the export is used from memory.
    """
    digest = hashlib.sha256(model_file.read_bytes()).hexdigest()[:32]
    folder = _cache_root() / f"{digest}-{textdet2.__version__}-{_REVISION}"
    try:
        return ExportedModel.load(folder)
    except (InputError, OSError):
        logger.info("preparing %s for its first use", model_file.name)
    cfg = textdet2.get_config(model_file, ["MODEL.DEVICE", "cpu"])
    from textdet2.runtimes.export import export_model

    exported = export_model(cfg)
    try:
        exported.save(folder)
    except OSError as error:
        logger.warning("every start will be slow until $TEXTDET2_CACHE is writable: %s", error)
    return exported


def _cache_root() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(os.environ.get("TEXTDET2_CACHE") or Path(base, "textdet2"))
