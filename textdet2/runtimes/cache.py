"""Keeps each model's export, so that only its first use needs torch."""

import hashlib
import logging
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import textdet2
from textdet2.errors import InputError
from textdet2.io.files import atomic_write
from textdet2.runtimes.exported import ExportedModel

logger = logging.getLogger(__name__)

# Raise this whenever the same weights would export to other graphs.
_REVISION = 2
_CHECKSUM_FILE = "checksum"


def cached_export(model_file: Path, export: Callable[[], ExportedModel]) -> ExportedModel:
    """The export of a model file: from the cache if it is there undamaged, or else from `export`.

    Processes that miss at once each write the same files atomically. Where the cache cannot be
    written, the export is used from memory.
    """
    digest = hashlib.sha256(model_file.read_bytes()).hexdigest()[:32]
    folder = _cache_root() / f"{digest}-{textdet2.__version__}-{_REVISION}"
    with suppress(InputError, OSError):
        cached = ExportedModel.load(folder)
        if _checksum(cached) == (folder / _CHECKSUM_FILE).read_bytes():
            return cached
    logger.info("preparing %s for its first use", model_file.name)
    exported = export()
    try:
        exported.save(folder)
        with atomic_write(folder / _CHECKSUM_FILE) as file:
            file.write(_checksum(exported))
    except OSError as error:
        logger.warning("every start will be slow until $TEXTDET2_CACHE is writable: %s", error)
    return exported


def _checksum(exported: ExportedModel) -> bytes:
    return " ".join(str(zlib.crc32(content)) for content in exported.files().values()).encode()


def _cache_root() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(os.environ.get("TEXTDET2_CACHE") or Path(base, "textdet2"))
